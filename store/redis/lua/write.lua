#!lua
-- Puts or deletes a record.
--
-- KEYS    expiries, then two for the record
-- ARGV    four for the record
-- Result  1
-- Twice   it writes the same again
write_record(KEYS[1], 2, 1)
return 1
