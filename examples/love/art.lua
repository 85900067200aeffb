-- Paints the sprite sheet, which a real game would load from a picture.
local CELL = 32 -- a frame's width and height; its feet are in the middle of the bottom edge

local SKIN, COAT, DARK = { 1, 0.8, 0.62 }, { 0.25, 0.5, 0.95 }, { 0.13, 0.15, 0.27 }
local RED, STEEL, GOLD = { 0.92, 0.28, 0.3 }, { 0.92, 0.95, 1 }, { 1, 0.82, 0.2 }
local GREEN = { 0.65, 0.9, 0.3 }

---@alias Painter fun()

local function box(colour, x, y, width, height)
  love.graphics.setColor(colour)
  love.graphics.rectangle("fill", x, y, width, height)
end

---@param pose { bob: number?, stride: number?, tuck: number?, sword: number[]?, coat: number[]? }
---@return Painter
local function hero(pose)
  local top, stride, tuck = (pose.bob or 0) - 15, pose.stride or 0, pose.tuck or 0
  return function()
    box(DARK, -3 - stride, -4, 2, 4 - tuck)
    box(DARK, 1 + stride, -4 - tuck, 2, 4)
    box(pose.coat or COAT, -4, top + 6, 8, -9 - top)
    box(SKIN, -3, top + 1, 7, 5)
    box(RED, -4, top, 8, 2)
    box(DARK, 2, top + 3, 1, 2)
    box(SKIN, 2 - stride, top + 8, 2, 2)
    if pose.sword then
      box(STEEL, pose.sword[1], pose.sword[2], pose.sword[3], pose.sword[4])
    end
  end
end

---@param half_width number
---@return Painter
local function coin(half_width)
  return function()
    love.graphics.setColor(GOLD)
    love.graphics.ellipse("fill", 0, -8, half_width, 4, 16)
  end
end

---@param reach number
---@return Painter
local function sparks(reach)
  return function()
    for spark = 1, 6 do
      local angle = spark * math.pi / 3
      box(STEEL, reach * math.cos(angle) - 1, reach * math.sin(angle) - 9, 2, 2)
    end
  end
end

---@param height number
---@return Painter
local function slime(height)
  return function()
    love.graphics.setColor(GREEN)
    love.graphics.ellipse("fill", 0, 0, 15 - height, height, 24)
    box(DARK, -3, 3 - height, 1, 2)
    box(DARK, 2, 3 - height, 1, 2)
  end
end

local painters = {
  hero {}, hero { bob = 1 }, -- 1 and 2 stand
  hero { stride = 2 }, hero { bob = -1, stride = -1 }, hero { stride = -4 }, -- 3 to 5 run
  hero { stride = 1, tuck = 2 }, -- 6 jumps
  hero { sword = { 3, -18, 2, 11 } }, -- 7 to 9 slash
  hero { bob = 1, stride = 1, sword = { 3, -6, 13, 2 } },
  hero { bob = 1, sword = { 4, -6, 2, 6 } },
  hero { tuck = 1, coat = RED }, -- 10 is hurt
  coin(4), coin(2.5), coin(1), -- 11 to 13
  sparks(3), sparks(6), -- 14 and 15
  slime(9), slime(7), slime(4), -- 16 to 18
}

local sheet, quads = love.graphics.newCanvas(CELL * #painters, CELL), {}
sheet:renderTo(function()
  for frame, paint in ipairs(painters) do
    quads[frame] = love.graphics.newQuad((frame - 1) * CELL, 0, CELL, CELL, sheet:getDimensions())
    love.graphics.push("all")
    love.graphics.translate((frame - 0.5) * CELL, CELL)
    paint()
    love.graphics.pop()
  end
end)

return { sheet = love.graphics.newImage(sheet:newImageData()), quads = quads, cell = CELL }
