local Particle = {}
Particle.__index = Particle
function Particle:move()
  self.x = self.x + self.speed
  if self.x < 0 or self.x > 500 then
    self.speed = -self.speed
    return 1
  end
  return 0
end
local first = nil
for i = 1, 200 do first = setmetatable({ x = i, speed = i / 8, next = first }, Particle) end
local bounces = 0
for _ = 1, 25000 do
  local it = first
  while it do
    bounces = bounces + it:move()
    it = it.next
  end
end
return bounces
