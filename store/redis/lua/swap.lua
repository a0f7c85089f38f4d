#!lua
-- Puts a record if its present value is the expected one.
--
-- KEYS    expiries, two for the record, receipt
-- ARGV    four for the record, then the expected value, or nothing for no record
-- Result  1 if it was put, else 0
-- Twice   the receipt exists, so it reports success and writes nothing
local expiries, record, receipt = KEYS[1], KEYS[2], KEYS[4]

if redis.call('EXISTS', receipt) == 1 then
  return 1
end
if redis.call('GET', record) ~= (ARGV[5] or false) then
  return 0
end
write_record(expiries, 2, 1)
redis.call('SET', receipt, '1', 'PX', RECEIPT_MS)
return 1
