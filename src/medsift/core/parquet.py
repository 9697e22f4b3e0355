"""How the large working files are written."""

# They are read whole, and several times. LZ4 is as small as the default and reads thrice as fast.
QUICK_PARQUET = {"compression": "lz4", "use_dictionary": False, "write_statistics": False}
