-- Folds blocks of days into "earlier" and deletes them, and then moves one of a ledger's marks forward.
-- job.blocks  each with the keys of a `day` and of its `earlier`
-- job.ledger  the activity's ledger
-- job.mark    'closed' or 'folded'
-- job.day     the day to move the mark to
-- Returns     1, or 0 if the mark was that far already
-- Refuses     LOST
--- @include ledger
--- @include blocks
--- @include when_full
local marked = is_past(job, job.mark)
for _, block in ipairs(job.blocks) do
  exists(KEYS[block.day])
  exists(KEYS[block.earlier])
end

allow_when_full()
for _, block in ipairs(job.blocks) do
  local day, earlier = KEYS[block.day], KEYS[block.earlier]
  if redis.call('EXISTS', day) == 1 then
    loosen(day)
    redis.call('BITOP', 'OR', earlier, earlier, day)
    redis.call('SADD', MANIFEST, listing(earlier))
    redis.call('DEL', day)
    redis.call('SREM', MANIFEST, listing(day))
  end
end
unseal_all(job)
if marked then
  return 0
end
create_hash(KEYS[job.ledger])
redis.call('HSET', KEYS[job.ledger], job.mark, job.day)
return 1
