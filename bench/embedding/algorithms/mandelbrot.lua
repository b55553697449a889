local function escape(cx, cy)
  local x, y, n = 0.0, 0.0, 0
  while n < 500 and x * x + y * y <= 4 do
    x, y = x * x - y * y + cx, 2 * x * y + cy
    n = n + 1
  end
  return n
end
local total = 0
for row = 0, 255 do
  for column = 0, 255 do total = total + escape(column / 96 - 2, row / 128 - 1) end
end
return total
