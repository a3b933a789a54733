-- Measures the run of active days that would hold a day, were the user active on it. It stops at the first gap each way.
-- run.sheets   the user's calendars for consecutive months, with the day's in the middle, and run.lengths, their days
-- run.day      the day of the month
-- run.word     the user's first bit in a sheet
-- Returns      the length, or nil if the run reaches an end of those months
-- Refuses      LOST
--- @include lost
local function run_around(run)
  local function word_of(month)
    local key = KEYS[run.sheets[month]]
    local word = redis.call('BITFIELD_RO', key, 'GET', 'i32', run.word)[1]
    if word == 0 then
      exists(key)
    end
    return word
  end

  local middle = (#run.sheets + 1) / 2
  local length, own = 0, bit.bor(word_of(middle), bit.lshift(1, 32 - run.day))
  for step = -1, 1, 2 do
    local month, day, word = middle, run.day, own
    while bit.band(word, bit.lshift(1, 32 - day)) ~= 0 do
      length, day = length + 1, day + step
      if day < 1 or day > run.lengths[month] then
        month = month + step
        if not run.sheets[month] then
          return nil
        end
        day, word = step > 0 and 1 or run.lengths[month], word_of(month)
      end
    end
  end
  return length - 1
end
