#!lua flags=allow-oom
-- Removes an expired record from its index, unless it has been put again.
--
-- KEYS    expiries, record, index
-- ARGV    name, member of expiries
-- Result  1
-- Twice   there is nothing more to remove
local expiries, record, index = unpack(KEYS)
local name, member = unpack(ARGV)

local expiry = redis.call('PEXPIRETIME', record)
if expiry == -2 then
  redis.call('ZREM', index, name)
end
if expiry < 0 then
  redis.call('ZREM', expiries, member)
else
  redis.call('ZADD', expiries, expiry, member)
end
return 1
