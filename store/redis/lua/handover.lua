#!lua flags=allow-oom
-- Ends a lease and replaces its token with a new one.
--
-- KEYS    ready, receipt
-- ARGV    token, consumer, delivery
-- Result  1, or 0 if the lease is lost
-- Twice   the receipt says 'handed over'
local ready, receipt = unpack(KEYS)
local token, consumer, delivery = unpack(ARGV)

if not holds(ready, token, consumer, delivery) then
  return redis.call('GET', receipt) == 'handed over' and 1 or 0
end
redis.call('XADD', ready, '*', unpack(redis.call('XRANGE', ready, token, token)[1][2]))
redis.call('XACK', ready, GROUP, token)
redis.call('XDEL', ready, token)
redis.call('SET', receipt, 'handed over', 'PX', RECEIPT_MS)
return 1
