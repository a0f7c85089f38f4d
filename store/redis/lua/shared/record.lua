-- Shared by the scripts that write records.
--
-- Writes one record, described by two keys from KEYS[k] and four arguments from
-- ARGV[a]:
--   KEYS  record, index
--   ARGV  name, member of expiries (empty without an index), value,
--         lifetime in ms (0 for ever, -1 to delete)
local function write_record(expiries, k, a)
  local record, index = KEYS[k], KEYS[k + 1]
  local name, member, value, lifetime = ARGV[a], ARGV[a + 1], ARGV[a + 2], ARGV[a + 3]
  if lifetime == '-1' then
    redis.call('DEL', record)
  elseif lifetime == '0' then
    redis.call('SET', record, value)
  else
    redis.call('SET', record, value, 'PX', lifetime)
  end
  if member == '' then
    return
  end
  if lifetime == '-1' then
    redis.call('ZREM', index, name)
  else
    redis.call('ZADD', index, '0', name)
  end
  if lifetime == '-1' or lifetime == '0' then
    redis.call('ZREM', expiries, member)
  else
    redis.call('ZADD', expiries, redis.call('PEXPIRETIME', record), member)
  end
end

