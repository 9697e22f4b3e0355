"""One thin function per rule: read, call, write. Only this package knows the results folder."""
