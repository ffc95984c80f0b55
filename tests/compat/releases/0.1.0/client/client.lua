-- A script written against this release, which calls every operation and checks what it gets. It never changes.
-- Its argument is the folder of the release's stored files.
local Voxel = require "karst"
local stored = ...

local function near(value, wanted) return math.abs(value - wanted) < 0.05 end
local function at(point, x, y, z) return near(point.x, x) and near(point.y, y) and near(point.z, z) end

-- Building
local palette = { moss = { 0.2, 0.6, 0.2 }, rock = { color = "#77736e", tags = { "hard" } } }
local world = Voxel.createWorld{ palette = palette }
assert(world:fillBox({ 0, 0, 0 }, { x = 15, y = 0, z = 15 }, "moss") == 256)
assert(Voxel.fillSphere("world", { 4, 0, 4 }, 1, "rock", { mode = "paint" }) == 5)
assert(world:fillCapsule({ 0, 9, 0 }, { 3, 9, 0 }, 0, function(x) return x < 2 and "#ff0000" end) == 2)
assert(world:setBlocks({ { 0, 9, 0 }, { 1, 9, 0 } }, "air") == 2)
world:setBlock({ 4, 1, 4 }, "rock")
world:setPalette{ moss = "#00ff00" }
assert(world:getBlock{ 4, 1, 4 } == "rock" and world:getBlocks{ { 0, 0, 0 }, { 0, 1, 0 } }[2] == "air")
assert(world:getPalette().moss == "#00ff00" and world:hasTag({ 4, 1, 4 }, "hard"))
assert(world:getTags{ 4, 1, 4 }[1] == "hard")
assert(world:count().voxels == 257 and world:count().blocks.rock == 6 and at(world:bounds().max, 15, 1, 15))
assert(not pcall(world.setBlock, world, { 0, 0, 0 }, "mos"))

local crate = Voxel.createShape{ name = "crate", size = { 2, 2, 2 }, blockSize = 0.5, position = { 12, 3, 4 } }
assert(crate:paste(world, { 0, 0, 0 }, { from = { 8, 0, 8 }, to = { 9, 0, 9 } }) == 4)
crate:setMesher("simple")
assert(crate:flush().triangles == 32 and at(crate:bounds().world.max, 13, 3.5, 5))
local described = Voxel.describe()
assert(described.entityCount == 2 and described.entities[2].blockSize == 0.5 and described.entities[2].voxels == 4)

Voxel.checkpoint()
world:clear()
assert(Voxel.undo().redoSteps == 1 and world:count().voxels == 257)
assert(Voxel.redo().redoSteps == 0 and world:bounds() == nil)
Voxel.undo()

-- Entities
local mast = Voxel.spawn{ name = "pole", position = { 1, 0, 0 } }
mast:setName("mast")
mast:setParent(crate, { keepWorld = false })
mast:setPosition({ 0, 2, 0 }, { relative = true })
mast:setRotation{ 0, 90, 0 }
mast:setScale(2)
mast:setEnabled(false)
assert(at(mast:worldPosition{ 0, 0, 1 }, 15, 5, 4) and Voxel.find("crate/mast") == mast)
assert(mast:getEntity().parent == crate and not mast:getEntity().enabled)
Voxel.defineComponent("cargo", { count = "integer", label = "string", home = "point", owner = "entity" })
mast:setComponent("cargo", { count = 3, label = "tea", home = { 1, 2, 3 }, owner = crate })
assert(mast:getComponent("cargo").label == "tea" and Voxel.listEntities{ component = "cargo" }[1].entity == mast)
mast:removeComponent("cargo")
assert(mast:getComponent("cargo") == nil)
mast:destroy()
assert(not mast:exists())

-- Rays, surfaces and paths
local hit = Voxel.raycast({ 4.5, 10, 4.5 }, { 0, -1, 0 }, { maxDistance = 20 })
assert(hit.entity == world and hit.block == "rock" and hit.distance == 8 and at(hit.normal, 0, 1, 0))
assert(at(Voxel.aim({ 4.5, 10, 4.5 }, { 0, -1, 0 }).build, 4, 2, 4))
assert(world:surface(4, 4).block == "rock" and world:height(4, 4) == 2 and world:height(99, 0) == nil)
local route = world:findPath({ 8, 1, 8 }, { 11, 1, 12 }, { fourWay = true })
assert(route.outcome == "found" and route.length == 7 and #route.path == 8)
assert(world:canReach({ 8, 1, 8 }, { 0, 1, 0 }) and at(world:stepToward({ 8, 1, 8 }, { 12, 1, 8 }), 9, 1, 8))

local board, pawn = Voxel.createTilemap{ size = { 4, 4 }, ground = world }, Voxel.spawn()
pawn:setTilePosition(board, { 3, 2 })
pawn:occupy(board)
board:setWalls{ { tile = { 1, 0 }, side = "west" } }
assert(pawn:standOn(world, { lift = 1 }) and near(pawn:worldPosition().y, 2) and pawn:getTilePosition(board).x == 3)
assert(board:getWalls()[1].side == "east" and board:getOccupant{ 3, 2 } == pawn)
assert(board:findTilePath({ 0, 0 }, { 1, 0 }, { fourWay = true }).length == 3)

-- Time
local ada, frames = Voxel.spawn{ name = "ada" }, 0
ada:setCharacter{ walkSpeed = 2 }
ada:teleport{ 8, 2, 12 }
ada:steer{ 1, 0, 0 }
crate:setPhysics{ kind = "dynamic", mass = 2, restitution = 0 }
Voxel.setGravity{ 0, -20, 0 }
Voxel.onFrame(function() frames = frames + 1 return frames < 10 end)
local stepped = Voxel.step(2)
assert(stepped.steps == 120 and frames == 10 and stepped.contacts[1].first == crate)
assert(near(crate:worldPosition().y, 1) and ada:getCharacter().onGround and near(ada:getCharacter().velocity.x, 2))
crate:push({ 0, 8, 0 }, { angular = { 0, 0, 0 } })
assert(near(crate:getPhysics().velocity.y, 4))
world:fillBox({ 8, 1, 8 }, { 8, 20, 8 }, "rock")
world:setAnchors{ { from = { 0, 0, 0 }, to = { 15, 0, 15 } } }
local blasted = Voxel.blast({ 8.5, 10.5, 8.5 }, 0.5)
assert(#world:getAnchors() == 1 and blasted.removed == 1 and blasted.pieces[1].voxels == 10)

-- Pictures and files
Voxel.setEnvironment{ sunElevation = 20, toneMap = "filmic" }
world:setFlood(3)
assert(Voxel.getEnvironment().toneMap == "filmic" and world:getFlood{ 0, 0, 0 }.depth == 2)
assert(world:map{ path = "map.png", scale = 2 }.width == 32)
assert(Voxel.render{ path = "a.png", size = { 8, 8 }, eye = { 9, 9, 9 }, target = { 1, 2, 3 } }.target.z == 3)
assert(Voxel.render{ path = "b.jpg", size = { 8, 8 }, subject = crate, ortho = true, mode = "flat" }.fov == 25)
Voxel.export("crate.vox", { target = crate, flatten = true })
assert(Voxel.import("crate.vox", { name = "copy" }).entity:count().voxels == 4)
assert(#Voxel.save("yard.karst").notes == 0)
Voxel.load("yard.karst")
assert(not world:exists() and Voxel.count("copy").voxels == 4)

-- The built-in components of a stored scene still mean what they did, and its simulation goes on.
Voxel.load(stored .. "/scene.karst")
assert(Voxel.getFlood("world").height == 0.5 and Voxel.getEnvironment().fogDistance == 900)
assert(Voxel.getPhysics("crate").kind == "dynamic" and Voxel.getCharacter("ada").walkSpeed == 3)
assert(#Voxel.getAnchors("bridge") == 1 and Voxel.getWalls("board")[1].tile.x == 1)
assert(Voxel.getOccupant("board", { 4, 3 }) == Voxel.find("pawn"))
assert(Voxel.step(1).pieces[1].source == Voxel.find("tower"))
