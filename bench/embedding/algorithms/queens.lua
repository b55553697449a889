local function is_safe(column, queen)
  local distance = 1
  while queen do
    local gap = queen.column - column
    if gap == 0 or gap == distance or gap == -distance then return false end
    queen, distance = queen.before, distance + 1
  end
  return true
end
local function solutions(left, placed)
  if left == 0 then return 1 end
  local count = 0
  for column = 0, 10 do
    if is_safe(column, placed) then
      count = count + solutions(left - 1, { column = column, before = placed })
    end
  end
  return count
end
return solutions(11, nil)
