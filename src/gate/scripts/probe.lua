#!lua
-- With no flags on the first line, a server that is full or read-only refuses to start this.

return 1
