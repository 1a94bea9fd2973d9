"""How messages are cut out of the byte stream between the host and a confined process."""

import struct

MAGIC = b"\xf5grd"
HEADER = struct.Struct("<4sII")  # the magic, the number of the exchange, the length
LAST_WORDS = 0  # A stopped process sends it in place of an exchange's number.
