#!lua flags=allow-oom
-- Makes a shard ready for use, unless its data has another format: records the
-- format, creates the consumer group, and forgets consumers that hold nothing.
-- Redis recreates a consumer that is still alive at its next read.
--
-- KEYS    format, ready
-- ARGV    format version
-- Result  the format version of the shard's data
-- Twice   there is nothing more to do
local format, ready = unpack(KEYS)
local version = ARGV[1]

local found = redis.call('SET', format, version, 'NX', 'GET') or version
if found ~= version then
  return found
end
-- Starting at 0 keeps the tokens that were added while there was no group.
local created = redis.pcall('XGROUP', 'CREATE', ready, GROUP, '0', 'MKSTREAM')
if created.err and not created.err:find('BUSYGROUP') then
  return created
end
for _, consumer in ipairs(redis.call('XINFO', 'CONSUMERS', ready, GROUP)) do
  local name, pending = consumer[2], consumer[4]
  if pending == 0 then
    redis.call('XGROUP', 'DELCONSUMER', ready, GROUP, name)
  end
end
return found
