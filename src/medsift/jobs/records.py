"""The size of a shard."""

from medsift.io.readers.record import SHARD as SHARD
