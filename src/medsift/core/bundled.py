"""Where the bundled tables and models are. The workflow names them without a slow import."""

from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
BUNDLED_MESH = DATA / "mesh2024.parquet"
