"""What the tests of the tools share. Nothing here is derived from the C code.

tools      runs the programs and judges how they ended
shell      runs the examples in the manuals
schemas    builds schemas as JSON, and parses them into `Type`
binary     the specification's binary encoding, both ways
codecs     block compression, both ways
container  writes container files, odd and damaged ones too, and reads them strictly
text       the JSON that a value must print as, in both forms
generate   seeded random schemas and values
evolve     seeded random changes to a schema, and what values become across them
convert    one-line trips through a tool, for tables of cases
samples    fixed data sets
wire       fingerprints, envelopes and framings
server     HTTP and HTTPS on loopback, failing on demand; `certificates` makes its keys
registry   a schema registry's double, on that server
peers      other implementations behind one interface; `drivers/` holds their side of it

A value is held as it is on the wire: a logical type as its underlying int, bytes or str, an enum
as its symbol, a record or map as a dict, and a union as a `Branch`.
"""
