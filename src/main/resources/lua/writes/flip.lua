-- A write that has nothing but bits. It leaves out the rest of commit.lua, as a script defines its functions on each run.
-- Returns  as commit.lua
--- @include bits
local run = check_bits()
return run and write_bits(0) + 2 * run or -1
