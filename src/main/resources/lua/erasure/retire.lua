-- Deletes an id that has no page. Its offset is never handed out again, and a write that had looked it up is refused. The header
-- keeps the offset until its bits are cleared, so that an erasure that is cut short leaves none for good.
-- job.entry  the position in ARGV of the id's entry, if there is one to delete
-- job.swept  retired offsets whose bits have been cleared
-- job.names  the lane's names
-- Returns    1 if the id was stored, and then the retired offsets that are still to be cleared
--- @include directory
--- @include when_full
exists(OFFSETS)
local offsets, names = open_offsets(OFFSETS), open_names(KEYS[job.names])
local offset = job.entry and offset_of(offsets, ARGV[job.entry])
local swept, retired = {}, {}
for _, done in ipairs(job.swept) do
  swept[done] = true
end
for waiting in string.gmatch(redis.call('HGET', HEADER, 'retired') or '', '%d+') do
  if not swept[waiting] then
    retired[#retired + 1] = waiting
  end
end

allow_when_full()
if offset then
  remove_offset(offsets, ARGV[job.entry])
  flush_offsets(offsets)
  if names.exists then
    put_name(names, offset, '')
    flush_names(names)
  end
  -- A repair that is rebuilding one of these tables must not keep the id.
  redis.call('HINCRBY', HEADER, 'erasures', 1)
  retired[#retired + 1] = offset
end
redis.call('HSET', HEADER, 'retired', table.concat(retired, ' '))
return {offset and 1 or 0, unpack(retired)}
