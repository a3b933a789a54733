-- A lane's table from entries to offsets. An entry is `#<page>`, for 256 integer ids; `+<page>.<n>`, for one of those
-- that stands alone; `@` and the bytes of a UUID; or `=` and any other id. None holds a tab or a line break.
-- A page is a field of the hash. All others are lines `<entry>\t<offset>` in its buckets `b<n>`, which split one by
-- one as they fill. Until the table is `compact`, a text id may still be a field, as format 1 had it.
--- @include keys
local PAGE_USERS, PRIME = 256, 2147483647

local function is_page(entry)
  return string.byte(entry) == 35
end

local function is_lone(entry)
  return string.byte(entry) == 43
end

local function unescaped(letter)
  return string.char(string.byte(letter) - 64)
end

-- An entry as format 1 spelt it.
local function as_text(entry)
  if string.byte(entry) ~= 64 then
    return entry
  end
  local bytes = string.gsub(string.sub(entry, 2), '\27(.)', unescaped)
  return string.format('=%08x-%04x-%04x-%04x-%04x%08x', struct.unpack('>I4I2I2I2I2I4', bytes))
end

-- The lone ids of a page share a bucket. No sum reaches 2^53, and so none is rounded.
local function hash_of(entry)
  if string.byte(entry) == 64 then
    local a, b, c, d = struct.unpack('>I4I4I4I4', entry, 2)
    return (a * 524287 + b * 438271 + c * 331777 + d * 262147) % PRIME
  elseif is_lone(entry) then
    return string.match(entry, '%d+') * 1664525 % PRIME
  end
  return tonumber(string.sub(redis.sha1hex(entry), 1, 7), 16)
end

-- It holds on to the buckets that it reads. `round` is the greatest power of two that is no more than their number.
-- The offsets of any pages that are named follow it.
local function open_offsets(key, ...)
  local fields = redis.call('HMGET', key, SENTINEL, 'buckets', 'compact', 'clocks', ...)
  local size = tonumber(fields[2] or 0)
  local _, digits = math.frexp(size)
  return {
    key = key, exists = fields[1], compact = fields[3] or not fields[1], clocks = fields[4],
    size = size, round = 2 ^ (digits - 1), buckets = {},
  }, ... and {unpack(fields, 5)}
end

local function bucket_at(offsets, number)
  local bucket = offsets.buckets[number] or redis.call('HGET', offsets.key, string.format('b%d', number)) or ''
  offsets.buckets[number] = bucket
  return bucket, number
end

local function bucket_of(offsets, entry)
  if offsets.size == 0 then
    return '', 0
  end
  local number = hash_of(entry) % (2 * offsets.round)
  return bucket_at(offsets, number < offsets.size and number or number - offsets.round)
end

-- For any entry but a page's: its offset as text, or false and the number of the bucket where it belongs.
local function look_up(offsets, entry)
  local bucket, number = bucket_of(offsets, entry)
  local _, stop = string.find(bucket, '\n' .. entry .. '\t', 1, true)
  if stop then
    return string.match(bucket, '^%d+', stop + 1)
  end
  return not offsets.compact and not is_lone(entry) and redis.call('HGET', offsets.key, as_text(entry)), number
end

-- As text, or false.
local function offset_of(offsets, entry)
  if is_page(entry) then
    return redis.call('HGET', offsets.key, entry)
  end
  return (look_up(offsets, entry))
end

-- Returns ` <n>:<offset>` for each id that stands alone from a page, or nil if none does.
local function lone_ids_of(offsets, page)
  if offsets.size == 0 then
    return nil
  end
  local stem = '+' .. string.sub(page, 2) .. '.'
  local bucket, found = bucket_of(offsets, stem), nil
  local _, stop = string.find(bucket, '\n' .. stem, 1, true)
  while stop do
    found = string.format('%s %s:%s', found or '', string.match(bucket, '^(%d+)\t(%d+)', stop + 1))
    _, stop = string.find(bucket, '\n' .. stem, stop, true)
  end
  return found
end
