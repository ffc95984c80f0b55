-- The sample scene, as far as Lua can build it: it is to hold a component of every built-in type.
local Voxel = require "karst"

local palette = { rock = "#77736e", pine = { color = "#b08850", tags = { "wood" } } }
local world = Voxel.createWorld{ palette = palette, mesher = "hybrid" }
world:fillBox({ -8, -2, -8 }, { 39, -1, 39 }, "rock")
world:setFlood(0.5, { block = "#2040c0" })
Voxel.setEnvironment{ sunElevation = 12, fogDistance = 900, toneMap = "filmic" }
Voxel.setGravity{ 0, -20, 0 }

local crate = Voxel.createShape{ name = "crate", size = { 4, 4, 4 }, blockSize = 0.5, position = { 2, 0.01, 2 },
                                 physics = "dynamic", palette = palette }
crate:fillBox({ 0, 0, 0 }, { 3, 3, 3 }, "pine")
local tower = Voxel.createShape{ name = "tower", position = { 20, 0, 20 }, physics = "static", palette = palette }
tower:fillBox({ 0, 0, 0 }, { 2, 90, 2 }, "rock")
local bridge = Voxel.createShape{ name = "bridge", position = { 0, 9, 30 }, rotation = { 0, 30, 0 }, palette = palette }
bridge:fillBox({ 0, 0, 0 }, { 9, 0, 1 }, "pine")
bridge:setAnchors{ { from = { 0, 0, 0 }, to = { 0, 0, 1 } } }

Voxel.spawn{ name = "ada", position = { 10, 0, 4 } }:setCharacter{ walkSpeed = 3 }
Voxel.spawn{ name = "flag", position = { 5, 7, 12 } }:standOn(world, { lift = 1 })
Voxel.spawn{ name = "läntern", parent = crate }:setEnabled(false)
local board = Voxel.createTilemap{ name = "board", size = { 8, 8 }, ground = world }
board:setWalls{ { tile = { 1, 1 }, side = "east" } }
local pawn = Voxel.spawn{ name = "pawn" }
pawn:setTilePosition(board, { 3, 3 })
pawn:occupy(board, { footprint = { { 1, 0 } } })

Voxel.defineComponent("cargo", { weight = "number", owner = "entity" })
crate:setComponent("cargo", { weight = 12.5, owner = "ada" })
Voxel.step(0.2)
