#!lua flags=allow-oom
-- Starts a new term for a lease.
--
-- KEYS    ready, inbox
-- ARGV    token, consumer, delivery
-- Result  the length of the inbox, or -1 if the lease is lost
-- Twice   JUSTID leaves the delivery count as it is
local ready, inbox = unpack(KEYS)
local token, consumer, delivery = unpack(ARGV)

if not holds(ready, token, consumer, delivery) then
  return -1
end
redis.call('XCLAIM', ready, GROUP, consumer, '0', token, 'JUSTID')
return redis.call('LLEN', inbox)
