#!lua flags=allow-oom

return redis.call("UNLINK", unpack(KEYS))
