local function counter(step)
  local sum = 0
  return function(n)
    sum = sum + n * step
    return sum
  end
end
local total = 0
for i = 0, 299999 do
  local add = counter(i)
  for n = 0, 19 do add(n) end
  total = total + add(1)
end
return total
