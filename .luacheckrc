max_line_length = 110
std = "luajit"
read_globals = { "ARGV", "KEYS", "cjson", "redis" }
files["bench/flood.lua"] = { globals = { "began", "done", "init", "request", "setup", "thread_number", "wrk" } }
files["bench/baselines/purchase.lua"] = { std = "ngx_lua" }
