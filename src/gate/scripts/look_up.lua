#!lua flags=no-writes
-- ARGV: buyer fields. Reply: their records, "q ID DEADLINE ITEM QUANTITY FLAGS KEY" or "r AT CODE KEY".

return redis.call("HMGET", KEYS[1], unpack(ARGV))
