"""The default MeSH. It stands apart so that the workflow can name it without a slow import."""

from pathlib import Path

BUNDLED_MESH = Path(__file__).parent / "data/mesh2024.parquet"
