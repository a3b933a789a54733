-- A lane's names, which lead from an offset back to any entry but a page's. They are lines in fields `c<n>`, 32 to each.
-- Until they are `compact`, one may be a field of its own. Changes are stored by flush_names.
--- @include keys
local NAMES_PER_CHUNK = 32

local function escaped(byte)
  return '\27' .. string.char(string.byte(byte) + 64)
end

-- The inverse of as_text.
local function as_entry(text)
  local hex = #text == 37 and string.gsub(string.sub(text, 2), '%-', '')
  local hyphenated = hex and #hex == 32 and string.find(text, '^=........%-....%-....%-....%-')
  if not (hyphenated and string.find(hex, '^[0-9a-f]+$')) then
    return text
  end
  local bytes = string.gsub(hex, '..', function(pair)
    return string.char(tonumber(pair, 16))
  end)
  return '@' .. string.gsub(bytes, '[\t\n\27]', escaped)
end

local function open_names(key)
  local fields = redis.call('HMGET', key, SENTINEL, 'compact')
  return {key = key, exists = fields[1], compact = fields[2] or not fields[1], chunks = {}, changed = {}}
end

local function lines_of(chunk)
  local lines = {}
  for line in string.gmatch(chunk, '([^\n]*)\n') do
    lines[#lines + 1] = line
  end
  return lines
end

-- Returns the lines that hold an offset, its place among them, and their number.
local function chunk_of(names, offset)
  local number = math.floor(offset / NAMES_PER_CHUNK)
  names.chunks[number] = names.chunks[number] or lines_of(redis.call('HGET', names.key, 'c' .. number) or '')
  return names.chunks[number], offset % NAMES_PER_CHUNK + 1, number
end

local function name_at(names, offset)
  local lines, at = chunk_of(names, offset)
  if lines[at] and lines[at] ~= '' then
    return lines[at]
  end
  local text = not names.compact and redis.call('HGET', names.key, offset)
  return text and as_entry(text)
end

-- An entry of '' removes the name.
local function put_name(names, offset, entry)
  local lines, at, number = chunk_of(names, offset)
  for before = #lines + 1, at - 1 do
    lines[before] = ''
  end
  lines[at], names.changed[number] = entry, true
  if not names.compact then
    redis.call('HDEL', names.key, offset)
  end
end

local function flush_names(names)
  for number in pairs(names.changed) do
    redis.call('HSET', names.key, 'c' .. number, table.concat(names.chunks[number], '\n') .. '\n')
  end
  names.changed = {}
end
