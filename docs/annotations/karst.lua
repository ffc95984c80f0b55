---@meta karst
-- Made by scripts/generate-reference from the table in src/script. Change that, not this.
-- luacheck: no unused, no max line length

---@class karst.Vector
---@field x number
---@field y number
---@field z number

---@alias karst.Point karst.Vector|number[] Three numbers.
---@alias karst.Cell karst.Vector|integer[] Three whole numbers.
---@alias karst.Pair {x: number, y: number}|number[] Two numbers.
---@alias karst.Target karst.Entity|string A handle, a name or a path.
---@alias karst.Color string|number[]|{r: number, g: number, b: number} "#rrggbb", or sRGB from 0 to 1.
---@alias karst.Block karst.Color "air", a name, or a colour.

---A handle to an entity, such as a world or a shape.
---@class karst.Entity
local Entity = {}

---@class karst
local Voxel = {}

-- Worlds and shapes

---@class karst.CreateWorldOptions
---@field size? karst.Cell Its cells run from 0 to size - 1, and filling any other is an error. Default: no limit.
---@field blockSize? number The side of a cell, in world units. Default: 1.
---@field palette? table<string, string|number[]|table<string, any>> Names for colours or looks, as for setPalette.
---@field blocks? string A block set's JSON file, or "builtin:blocks", to which the palette adds. Default: the built-in blocks if there is a generator or no palette.
---@field mesher? "greedy"|"simple"|"smooth"|"hybrid" How flush and export make its meshes. Default: "greedy".
---@field generator? "natural"|"layered" Fills it with endless terrain. Default: it starts empty.
---@field settings? table<string, integer|string> The generator's, such as seed, relief and feature_size.

---Makes the scene's default world, named "world" and with no parent, which is solid to bodies. +Y is up. If there is one, it is returned with the palette added; another size, blockSize or generator is then an error.
---@param options? karst.CreateWorldOptions
---@return karst.Entity # The world.
function Voxel.createWorld(options) end

---@class karst.CreateShapeOptions
---@field size? karst.Cell Its cells run from 0 to size - 1, and filling any other is an error. Default: no limit.
---@field blockSize? number The side of a cell, in world units. Default: 1.
---@field palette? table<string, string|number[]|table<string, any>> Names for colours or looks, as for setPalette.
---@field blocks? string A block set's JSON file, or "builtin:blocks", to which the palette adds. Default: with no palette, a copy of the world's blocks, or else the built-in ones.
---@field mesher? "greedy"|"simple"|"smooth"|"hybrid" How flush and export make its meshes. Default: "greedy".
---@field name? string What other calls may know it by. Default: none.
---@field position? karst.Point Where cell (0, 0, 0) starts, in its parent's space. Default: the origin.
---@field rotation? karst.Point Degrees about X, Y and Z, applied in the order Z, X, Y. Default: none.
---@field parent? karst.Target What it moves with. Default: nothing.
---@field physics? "none"|"static"|"dynamic"|"kinematic" A dynamic shape falls, a static one is only solid, and a kinematic one keeps its velocity. Default: "none".

---Makes an entity with an empty grid of its own, which can be moved, parented, given physics and destroyed.
---@param options? karst.CreateShapeOptions
---@return karst.Entity # The shape.
function Voxel.createShape(options) end

---Adds named blocks, or changes them in all the cells that hold them. Other names stay.
---@param target karst.Target The world or shape.
---@param palette table<string, string|number[]|table<string, any>> For each name, "#rrggbb", sRGB red, green and blue from 0 to 1, or a look with any of: color, like (another block), material (smoothness, metal, emission, transparency, strength, weight), glow, shape ("slab", "post", "stairs_east"...), texture, tags, collides, walkable, liquid, smooth, and the other keys of a block file.
function Voxel.setPalette(target, palette) end

---Adds named blocks, or changes them in all the cells that hold them. Other names stay.
---@param palette table<string, string|number[]|table<string, any>> For each name, "#rrggbb", sRGB red, green and blue from 0 to 1, or a look with any of: color, like (another block), material (smoothness, metal, emission, transparency, strength, weight), glow, shape ("slab", "post", "stairs_east"...), texture, tags, collides, walkable, liquid, smooth, and the other keys of a block file.
function Entity:setPalette(palette) end

---Chooses how flush and export make its meshes. The choice is saved.
---@param target karst.Target The world or shape.
---@param mesher "greedy"|"simple"|"smooth"|"hybrid" "greedy" merges faces, "simple" does not, "smooth" rounds all off, and "hybrid" only smooth blocks.
function Voxel.setMesher(target, mesher) end

---Chooses how flush and export make its meshes. The choice is saved.
---@param mesher "greedy"|"simple"|"smooth"|"hybrid" "greedy" merges faces, "simple" does not, "smooth" rounds all off, and "hybrid" only smooth blocks.
function Entity:setMesher(mesher) end

---Removes an entity, all below it, and the voxels that only they showed.
---@param target karst.Target The entity.
function Voxel.destroy(target) end

---Removes an entity, all below it, and the voxels that only they showed.
function Entity:destroy() end

---Tells whether an entity is in the scene.
---@param target karst.Target The entity.
---@return boolean # False for a destroyed handle or an unknown name.
function Voxel.exists(target) end

---Tells whether an entity is in the scene.
---@return boolean # False for a destroyed handle or an unknown name.
function Entity:exists() end

-- Voxels

---Writes one cell.
---@param target karst.Target The world or shape.
---@param cell karst.Cell Which cell.
---@param block karst.Block What it becomes.
function Voxel.setBlock(target, cell, block) end

---Writes one cell.
---@param cell karst.Cell Which cell.
---@param block karst.Block What it becomes.
function Entity:setBlock(cell, block) end

---Reads one cell.
---@param target karst.Target The world or shape.
---@param cell karst.Cell Which cell.
---@return string # The block's name, its colour as "#rrggbb", or "air".
function Voxel.getBlock(target, cell) end

---Reads one cell.
---@param cell karst.Cell Which cell.
---@return string # The block's name, its colour as "#rrggbb", or "air".
function Entity:getBlock(cell) end

-- Building

---@class karst.FillBoxOptions
---@field mode? "set"|"intoAir"|"paint"|"replace" Which cells may change: all, only air, only solid ones, or only `match`. Default: "set".
---@field match? karst.Block What "replace" replaces; it implies that mode.
---@field clip? boolean Drops what lies outside a sized grid, in place of failing. Default: false.
---@field walls? karst.Block Coats the cells that a carve exposes. Default: nothing.

---Fills or carves the box between two cells, both included. Its size hardly matters, but with `walls` its surface may be up to 2^26 cells.
---@param target karst.Target The world or shape.
---@param from karst.Cell One corner.
---@param to karst.Cell The opposite corner.
---@param block karst.Block|function What the cells become; "air" carves. In Lua, also a function(x, y, z, old) that gives a block, or nil or false to leave the cell, for up to 2^23 cells.
---@param options? karst.FillBoxOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Voxel.fillBox(target, from, to, block, options) end

---Fills or carves the box between two cells, both included. Its size hardly matters, but with `walls` its surface may be up to 2^26 cells.
---@param from karst.Cell One corner.
---@param to karst.Cell The opposite corner.
---@param block karst.Block|function What the cells become; "air" carves. In Lua, also a function(x, y, z, old) that gives a block, or nil or false to leave the cell, for up to 2^23 cells.
---@param options? karst.FillBoxOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Entity:fillBox(from, to, block, options) end

---@class karst.FillSphereOptions
---@field mode? "set"|"intoAir"|"paint"|"replace" Which cells may change: all, only air, only solid ones, or only `match`. Default: "set".
---@field match? karst.Block What "replace" replaces; it implies that mode.
---@field clip? boolean Drops what lies outside a sized grid, in place of failing. Default: false.
---@field walls? karst.Block Coats the cells that a carve exposes. Default: nothing.

---Fills or carves the cells that are no farther than a radius from one.
---@param target karst.Target The world or shape.
---@param center karst.Cell The middle cell.
---@param radius number In cells.
---@param block karst.Block|function What the cells become; "air" carves. In Lua, also a function(x, y, z, old) that gives a block, or nil or false to leave the cell, for up to 2^23 cells.
---@param options? karst.FillSphereOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Voxel.fillSphere(target, center, radius, block, options) end

---Fills or carves the cells that are no farther than a radius from one.
---@param center karst.Cell The middle cell.
---@param radius number In cells.
---@param block karst.Block|function What the cells become; "air" carves. In Lua, also a function(x, y, z, old) that gives a block, or nil or false to leave the cell, for up to 2^23 cells.
---@param options? karst.FillSphereOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Entity:fillSphere(center, radius, block, options) end

---@class karst.FillCapsuleOptions
---@field mode? "set"|"intoAir"|"paint"|"replace" Which cells may change: all, only air, only solid ones, or only `match`. Default: "set".
---@field match? karst.Block What "replace" replaces; it implies that mode.
---@field clip? boolean Drops what lies outside a sized grid, in place of failing. Default: false.
---@field walls? karst.Block Coats the cells that a carve exposes. Default: nothing.

---Fills or carves a capsule: the cells that are no farther than a radius from the line between two. Its length times (radius + 1) may be up to 2^22.
---@param target karst.Target The world or shape.
---@param from karst.Cell One end.
---@param to karst.Cell The other end.
---@param radius number In cells. From 0.75, a slanting line has no gaps.
---@param block karst.Block|function What the cells become; "air" carves. In Lua, also a function(x, y, z, old) that gives a block, or nil or false to leave the cell, for up to 2^23 cells.
---@param options? karst.FillCapsuleOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Voxel.fillCapsule(target, from, to, radius, block, options) end

---Fills or carves a capsule: the cells that are no farther than a radius from the line between two. Its length times (radius + 1) may be up to 2^22.
---@param from karst.Cell One end.
---@param to karst.Cell The other end.
---@param radius number In cells. From 0.75, a slanting line has no gaps.
---@param block karst.Block|function What the cells become; "air" carves. In Lua, also a function(x, y, z, old) that gives a block, or nil or false to leave the cell, for up to 2^23 cells.
---@param options? karst.FillCapsuleOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Entity:fillCapsule(from, to, radius, block, options) end

---@class karst.SetBlocksOptions
---@field mode? "set"|"intoAir"|"paint"|"replace" Which cells may change: all, only air, only solid ones, or only `match`. Default: "set".
---@field match? karst.Block What "replace" replaces; it implies that mode.
---@field clip? boolean Drops what lies outside a sized grid, in place of failing. Default: false.
---@field walls? karst.Block Coats the cells that a carve exposes. Default: nothing.

---Writes many cells, in order.
---@param target karst.Target The world or shape.
---@param cells any[][] Each is a list of x, y, z and, optionally, its block.
---@param block? karst.Block For the cells that name none.
---@param options? karst.SetBlocksOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Voxel.setBlocks(target, cells, block, options) end

---Writes many cells, in order.
---@param cells any[][] Each is a list of x, y, z and, optionally, its block.
---@param block? karst.Block For the cells that name none.
---@param options? karst.SetBlocksOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Entity:setBlocks(cells, block, options) end

---@class karst.PasteOptions
---@field from? karst.Cell One corner of the cells to take. Default: the source's bounds.
---@field to? karst.Cell The opposite corner, which is included.
---@field turns? integer Quarter turns, anticlockwise from above. Default: 0.
---@field mirror? "x"|"y"|"z" Reverses this axis, after turning. Default: none.
---@field air? boolean Whether the source's air carves. Default: false.
---@field mode? "set"|"intoAir"|"paint"|"replace" Which cells may change: all, only air, only solid ones, or only `match`. Default: "set".
---@field match? karst.Block What "replace" replaces; it implies that mode.
---@field clip? boolean Drops what lies outside a sized grid, in place of failing. Default: false.
---@field walls? karst.Block Coats the cells that a carve exposes. Default: nothing.

---Copies cells from any world or shape, the target too, cell for cell. Blocks are matched by name, and missing ones are added. The box's surface may be up to 2^26 cells.
---@param target karst.Target The world or shape.
---@param source karst.Target The world or shape to copy from.
---@param cell karst.Cell Where the least corner of the copy goes.
---@param options? karst.PasteOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Voxel.paste(target, source, cell, options) end

---Copies cells from any world or shape, the target too, cell for cell. Blocks are matched by name, and missing ones are added. The box's surface may be up to 2^26 cells.
---@param source karst.Target The world or shape to copy from.
---@param cell karst.Cell Where the least corner of the copy goes.
---@param options? karst.PasteOptions
---@return integer? # How many cells changed; nothing for a vast edit of an endless world.
function Entity:paste(source, cell, options) end

---Makes every cell air. The palette stays.
---@param target karst.Target The world or shape.
function Voxel.clear(target) end

---Makes every cell air. The palette stays.
function Entity:clear() end

-- Looking around

---@class karst.DescribeOptions
---@field skip? integer How many entities to pass over first. Default: 0.
---@field limit? integer The most entities to list. Default: 50.

---Tells what the scene holds, and where: the place to start.
---@param options? karst.DescribeOptions
---@return table # `entityCount`, the `bounds` of what is loaded, and `entities`, parents first. Each has `entity`, `name`, its world `position`, `components` and any `parent`. A world or shape adds `blockSize`, `mesher`, any `size`, and either `generator` or `bounds`, `voxels` and its 8 commonest `blocks`. `next` is the first entity left out.
function Voxel.describe(options) end

---@class karst.BoundsOptions
---@field from? karst.Cell One corner of the cells to take. Default: all, unless it is endless.
---@field to? karst.Cell The opposite corner, which is included.

---Finds the smallest box around the solid cells.
---@param target karst.Target The world or shape.
---@param options? karst.BoundsOptions
---@return table? # The cells `min` and `max`, and as `world` a `min` and a `max` in world units; nothing if all is air.
function Voxel.bounds(target, options) end

---Finds the smallest box around the solid cells.
---@param options? karst.BoundsOptions
---@return table? # The cells `min` and `max`, and as `world` a `min` and a `max` in world units; nothing if all is air.
function Entity:bounds(options) end

---@class karst.CountOptions
---@field from? karst.Cell One corner of the cells to take. Default: all, unless it is endless.
---@field to? karst.Cell The opposite corner, which is included.

---Counts the solid cells.
---@param target karst.Target The world or shape.
---@param options? karst.CountOptions
---@return {total: integer, blocks: table<string, integer>} # How many `voxels` there are, and as `blocks` how many hold each name or colour, for the 65536 commonest.
function Voxel.count(target, options) end

---Counts the solid cells.
---@param options? karst.CountOptions
---@return {total: integer, blocks: table<string, integer>} # How many `voxels` there are, and as `blocks` how many hold each name or colour, for the 65536 commonest.
function Entity:count(options) end

---Reads many cells.
---@param target karst.Target The world or shape.
---@param cells integer[][] A list of cells.
---@return string[] # What getBlock gives for each, in order.
function Voxel.getBlocks(target, cells) end

---Reads many cells.
---@param cells integer[][] A list of cells.
---@return string[] # What getBlock gives for each, in order.
function Entity:getBlocks(cells) end

---Lists the block names that a world or a shape knows.
---@param target karst.Target The world or shape.
---@return table<string, string> # For each, its colour from afar as "#rrggbb".
function Voxel.getPalette(target) end

---Lists the block names that a world or a shape knows.
---@return table<string, string> # For each, its colour from afar as "#rrggbb".
function Entity:getPalette() end

-- Meshes

---@class karst.FlushOptions
---@field from? karst.Cell One corner of the cells to take. Default: all, unless it is endless.
---@field to? karst.Cell The opposite corner, which is included.

---Compresses the edited cells, and meshes each section of 32 cells a side that has changed since the last flush, once, with the entity's mesher. Pictures, rays, physics and saving never need it.
---@param target karst.Target The world or shape.
---@param options? karst.FlushOptions
---@return {rebuilt: integer, meshes: integer, triangles: integer} # How many sections were `rebuilt`, and how many `meshes` and `triangles` there are now.
function Voxel.flush(target, options) end

---Compresses the edited cells, and meshes each section of 32 cells a side that has changed since the last flush, once, with the entity's mesher. Pictures, rays, physics and saving never need it.
---@param options? karst.FlushOptions
---@return {rebuilt: integer, meshes: integer, triangles: integer} # How many sections were `rebuilt`, and how many `meshes` and `triangles` there are now.
function Entity:flush(options) end

-- Undo

---Marks the whole scene as it is, for undo to come back to. Checkpoints are not saved, so they serve a script or an MCP session, but not `karst tool`. Past 256 MiB, the oldest are forgotten.
---@return {undoSteps: integer, redoSteps: integer} # How many `undoSteps` and `redoSteps` there are now.
function Voxel.checkpoint() end

---Goes back to the latest checkpoint or, if nothing has changed since, to the one before. Destroyed handles come back too.
---@return {undoSteps: integer, redoSteps: integer} # How many `undoSteps` and `redoSteps` there are now.
function Voxel.undo() end

---Takes back an undo, unless something has changed since.
---@return {undoSteps: integer, redoSteps: integer} # How many `undoSteps` and `redoSteps` there are now.
function Voxel.redo() end

-- Files

---Writes the whole scene. Karst's own formats keep all of it: cells, palettes, sizes, physics and settings.
---@param path string It ends in .karst, .karst.zst, .karstworld or .json, or as for export.
---@return {notes: string[]} # `notes`, a list of what was left out, guessed or changed.
function Voxel.save(path) end

---@class karst.LoadOptions
---@field from? karst.Cell One corner of the cells to take. Default: all; not for a saved scene.
---@field to? karst.Cell The opposite corner, which is included.
---@field blockSize? number The side of a cell, in world units; not for a saved scene. Default: 1.
---@field keepScene? boolean For .vox: named entities in place of one grid. Default: false.
---@field frame? integer For an animated .vox. Default: 0.
---@field resolution? integer For a mesh: cells along its longest side. Default: 256.
---@field solid? boolean For a mesh: fills its inside. Default: false.
---@field resourcePack? string For Minecraft: a zip file or folder with the blocks' looks.
---@field skipDamaged? boolean For Minecraft: notes damaged chunks and goes on. Default: false.
---@field colorMap? string For a heightmap: the picture that colours it.
---@field whiteHeight? integer For a heightmap: the y that white reaches. Default: 255.

---Replaces the scene with a file's, which ends all handles and the undo history. A file of one unnamed grid becomes the world.
---@param path string A file of any format that Karst reads, such as .karst, .vox, .schem, .glb or a heightmap.
---@param options? karst.LoadOptions
---@return {notes: string[]} # `notes`, a list of what was left out, guessed or changed.
function Voxel.load(path, options) end

---@class karst.ImportOptions
---@field from? karst.Cell One corner of the cells to take. Default: all; not for a saved scene.
---@field to? karst.Cell The opposite corner, which is included.
---@field blockSize? number The side of a cell, in world units; not for a saved scene. Default: 1.
---@field keepScene? boolean For .vox: named entities in place of one grid. Default: false.
---@field frame? integer For an animated .vox. Default: 0.
---@field resolution? integer For a mesh: cells along its longest side. Default: 256.
---@field solid? boolean For a mesh: fills its inside. Default: false.
---@field resourcePack? string For Minecraft: a zip file or folder with the blocks' looks.
---@field skipDamaged? boolean For Minecraft: notes damaged chunks and goes on. Default: false.
---@field colorMap? string For a heightmap: the picture that colours it.
---@field whiteHeight? integer For a heightmap: the y that white reaches. Default: 255.
---@field name? string The new entity's. Default: none.
---@field position? karst.Point Where the file's origin goes, in the parent's space. Default: the origin.
---@field rotation? karst.Point Degrees about X, Y and Z, applied in the order Z, X, Y. Default: none.
---@field parent? karst.Target What it moves with. Default: nothing.

---Adds a file to the scene: one grid as a shape, and anything more as an entity with the file's below it. The file's environment and other settings are left out.
---@param path string A file of any format that Karst reads, such as .karst, .vox, .schem, .glb or a heightmap.
---@param options? karst.ImportOptions
---@return {entity: karst.Entity, notes: string[]} # `entity`, and `notes`, a list of what was left out, guessed or changed.
function Voxel.import(path, options) end

---@class karst.ExportOptions
---@field from? karst.Cell One corner of the cells to take. Default: all of the target.
---@field to? karst.Cell The opposite corner, which is included.
---@field target? karst.Target Only this one's cells, unmoved. Default: the scene.
---@field flatten? boolean Merges all into one grid. Default: false.
---@field watertight? boolean For a mesh: no T-junctions. Default: false.
---@field center? boolean For a mesh: puts its middle at the origin. Default: false.

---Writes the scene, or one world or shape, for other programs. An endless world needs target, from and to. Meshes are made by each entity's mesher.
---@param path string It ends in .glb, .gltf, .obj, .vox, .schem or .csv, or as for save.
---@param options? karst.ExportOptions
---@return {notes: string[]} # `notes`, a list of what was left out, guessed or changed.
function Voxel.export(path, options) end

-- Light

---@class karst.SetEnvironmentOptions
---@field sky? "day"|"plain" A blue sky that follows the sun, or one colour. At first: "day".
---@field sunAzimuth? number Degrees from -Z towards +X. At first: 65.
---@field sunElevation? number Degrees above the horizon. At first: 42.
---@field sunSize? number Its diameter in degrees. At first: 1.5.
---@field sunStrength? number How bright it makes a white surface. At first: 1.5.
---@field sunColor? karst.Color At first: white.
---@field skyStrength? number It multiplies the sky. At first: 1.
---@field skyColor? karst.Color It multiplies the sky. At first: white.
---@field groundColor? karst.Color Of the land below the horizon. At first: grey.
---@field fogDistance? number Fog hides 63% of what is this many world units away; 0 is none. At first: 0, but an endless world's edge is hidden.
---@field fogHeight? number It thins by 63% with each such rise; 0 is even. At first: 0.
---@field exposure? number In stops. At first: 0.
---@field toneMap? "neutral"|"filmic"|"clip" How bright light becomes pixels. At first: "neutral".

---Changes the sun, the sky, the fog or the exposure, which are saved with the scene. What is left out stays.
---@param options? karst.SetEnvironmentOptions
function Voxel.setEnvironment(options) end

---Reads the sun, the sky, the fog and the exposure.
---@return table # All that setEnvironment takes.
function Voxel.getEnvironment() end

-- Pictures

---@class karst.RenderOptions
---@field path? string A .png or .jpg file. It may be left out where the picture is shown, as by MCP.
---@field size? karst.Pair Width and height in pixels, up to 8192. Default: 1280 by 720.
---@field eye? karst.Point Where the camera is, in world units; it needs target.
---@field target? karst.Point The point in the middle of the picture.
---@field subject? karst.Target Frames only this world or shape; the rest is still drawn.
---@field direction? karst.Point Which way a framing camera looks. Default: down from the +X +Z corner.
---@field fov? number Vertical, in degrees. Default: 25 for framing, and otherwise 60.
---@field ortho? boolean Parallel rays. Default: false.
---@field mode? "lit"|"flat"|"normal"|"depth"|"heat"|"shaded"|"path" "shaded" is quick and has no shadows, "path" is path traced, and "flat" has exact colours. Default: "lit".
---@field samples? integer Paths a pixel in "path" (default: 64), or rounds of bounce light in "lit" (16).
---@field distance? integer How far an endless world is drawn, in cells. Default: 16384.
---@field detail? integer How far it has full detail, in cells; less is quicker. Default: 512.

---Draws the scene. With no eye it frames all of it, or finds a view of an endless world, which is streamed in around the camera.
---@param options? karst.RenderOptions
---@return table # The camera that it used: `eye`, `target` and `fov`.
function Voxel.render(options) end

-- Maps

---@class karst.MapOptions
---@field path? string A .png or .jpg file. It may be left out where the picture is shown, as by MCP.
---@field from? karst.Cell One corner of the cells to take. Default: its bounds, or if it is endless 1024 columns a side about the origin.
---@field to? karst.Cell The opposite corner, which is included.
---@field scale? integer Pixels along a column's side. Default: to fit 1024.

---Draws one world or shape from straight above, with -Z at the top, and with its flood. A box whose top is low lays caves and rooms open.
---@param target karst.Target The world or shape.
---@param options? karst.MapOptions
---@return table # The x and z of the first column as `left` and `top`, the `scale`, and the picture's `width` and `height`, which are up to 8192.
function Voxel.map(target, options) end

---Draws one world or shape from straight above, with -Z at the top, and with its flood. A box whose top is low lays caves and rooms open.
---@param options? karst.MapOptions
---@return table # The x and z of the first column as `left` and `top`, the `scale`, and the picture's `width` and `height`, which are up to 8192.
function Entity:map(options) end

---@class karst.SetFloodOptions
---@field block? karst.Block What it looks like. Default: "water" if there is such a block, or else blue.

---Has maps show water over each column whose surface is below a height. It changes no cell, and is saved.
---@param target karst.Target The world or shape.
---@param height? number In cells. Default: the flood is taken away.
---@param options? karst.SetFloodOptions
function Voxel.setFlood(target, height, options) end

---Has maps show water over each column whose surface is below a height. It changes no cell, and is saved.
---@param height? number In cells. Default: the flood is taken away.
---@param options? karst.SetFloodOptions
function Entity:setFlood(height, options) end

---Reads the flood, and how deep it is somewhere.
---@param target karst.Target The world or shape.
---@param cell? karst.Cell Any cell of the column to sound.
---@return table? # `height`, any `block`, and for a column that has a surface the `depth` over it in cells, which is 0 if it is dry; nothing if there is no flood.
function Voxel.getFlood(target, cell) end

---Reads the flood, and how deep it is somewhere.
---@param cell? karst.Cell Any cell of the column to sound.
---@return table? # `height`, any `block`, and for a column that has a surface the `depth` over it in cells, which is 0 if it is dry; nothing if there is no flood.
function Entity:getFlood(cell) end

-- Time and blasts

---@class karst.StepOptions
---@field rate? number Steps a second. Default: 60.

---Moves time on in fixed steps. Each calls the `onFrame` functions, moves bodies and characters, brings down what blasts cut loose, and keeps standing entities on their ground.
---@param seconds number How long. It is rounded to whole steps, and any time above 0 takes at least one.
---@param options? karst.StepOptions
---@return table # `steps`; `contacts` that began (`first`, `second`, `point`, `normal`, `speed`, `time`); `pieces` and `debris`, as from `blast`. Each list holds up to 1,024, and `unlisted` counts the rest.
function Voxel.step(seconds, options) end

---Has a function called on each fixed step of `step`, and on each of a host's frames.
---@param callback function A function(seconds). It is dropped once it returns false or fails.
function Voxel.onFrame(callback) end

---@class karst.BlastOptions
---@field power? number Materials of this strength or more are spared. Default: none is.

---Empties a ball in every world and shape. Parts that lose their hold become dynamic shapes, which fall in `step`; those under 8 voxels are debris, and leave the scene.
---@param center karst.Point In the world.
---@param radius number In world units.
---@param options? karst.BlastOptions
---@return table # `removed`, the count of voxels, or nil for a huge ball in endless ground; `pieces` (`entity`, `source`, `voxels`); `debris` (`source`, `position`, `velocity`, `size`, `block`). Each list holds up to 1,024, and `unlisted` counts the rest.
function Voxel.blast(center, radius, options) end

---Says which cells hold a world or a shape up. What a blast cuts off from all of them comes loose. With none, a static one is held by its lowest layer and by whatever static it touches.
---@param target karst.Target The world or shape.
---@param boxes {from: integer[]|table<string, any>, to: integer[]|table<string, any>}[] A list of up to 4,096, with the corner cells `from` and `to` of each. It replaces the old.
function Voxel.setAnchors(target, boxes) end

---Says which cells hold a world or a shape up. What a blast cuts off from all of them comes loose. With none, a static one is held by its lowest layer and by whatever static it touches.
---@param boxes {from: integer[]|table<string, any>, to: integer[]|table<string, any>}[] A list of up to 4,096, with the corner cells `from` and `to` of each. It replaces the old.
function Entity:setAnchors(boxes) end

---Lists the boxes that hold a world or a shape up.
---@param target karst.Target The world or shape.
---@return {from: karst.Vector, to: karst.Vector}[] # A list as `setAnchors` takes it.
function Voxel.getAnchors(target) end

---Lists the boxes that hold a world or a shape up.
---@return {from: karst.Vector, to: karst.Vector}[] # A list as `setAnchors` takes it.
function Entity:getAnchors() end

-- Physics

---@class karst.SetPhysicsOptions
---@field kind? "none"|"static"|"dynamic"|"kinematic" Static is solid and still; dynamic falls and is pushed; kinematic keeps its velocity.
---@field collider? "voxels"|"box"|"ball" Its solid form. At first: voxels.
---@field center? karst.Point Of a box or a ball, in the entity's space.
---@field size? karst.Point A box's sides. At first: 1.
---@field radius? number A ball's. At first: 0.5.
---@field friction? number At first: 0.6.
---@field restitution? number The share of its speed that a bounce keeps. At first: 0.
---@field density? number Mass a cubic world unit. At first: 1000.
---@field mass? number In place of what the density gives, unless 0.
---@field drag? number The rate at which its velocity and spin fade, a second. At first: 0.
---@field falls? boolean Whether gravity pulls it. At first: true.
---@field velocity? karst.Point World units a second.
---@field spin? karst.Point Radians a second about the world's axes.

---Gives an entity physics, or changes it. What is left out stays as it is.
---@param target karst.Target The entity.
---@param options? karst.SetPhysicsOptions
function Voxel.setPhysics(target, options) end

---Gives an entity physics, or changes it. What is left out stays as it is.
---@param options? karst.SetPhysicsOptions
function Entity:setPhysics(options) end

---Reads an entity's physics.
---@param target karst.Target The entity.
---@return table? # All that `setPhysics` sets, with a dynamic body's true `mass`, and `asleep`; nil if it has none.
function Voxel.getPhysics(target) end

---Reads an entity's physics.
---@return table? # All that `setPhysics` sets, with a dynamic body's true `mass`, and `asleep`; nil if it has none.
function Entity:getPhysics() end

---@class karst.PushOptions
---@field point? karst.Point Where in the world. Default: its centre of mass.
---@field angular? karst.Point An angular impulse about the world's axes. Default: 0.

---Strikes a dynamic body, which changes its velocity at once.
---@param target karst.Target The entity.
---@param impulse karst.Point Mass times velocity, in the world.
---@param options? karst.PushOptions
function Voxel.push(target, impulse, options) end

---Strikes a dynamic body, which changes its velocity at once.
---@param impulse karst.Point Mass times velocity, in the world.
---@param options? karst.PushOptions
function Entity:push(impulse, options) end

---Sets the pull on all bodies. Each character has its own.
---@param gravity karst.Point World units a second squared. At first: 9.81 down.
function Voxel.setGravity(gravity) end

-- Characters

---@class karst.SetCharacterOptions
---@field mode? "walk"|"fly"|"noclip"|"none" Noclip flies through everything, and none ends the character. At first: walk.
---@field radius? number Half its width. At first: 0.4.
---@field height? number At first: 1.8. Its eyes keep their share of it.
---@field maxStep? number The highest ledge that it walks up. At first: 1.05.
---@field steepest? number The greatest rise over run that it stands on. At first: 1.2.
---@field gravity? number At first: 24.
---@field jumpSpeed? number At first: 9.
---@field walkSpeed? number At first: 6.
---@field swimSpeed? number At first: 4.
---@field flySpeed? number At first: 12.
---@field mass? number With which it weighs on a body. At first: 80.
---@field strength? number The greatest force with which it pushes one. At first: 2000.

---Makes an entity a character, or changes one: an upright box that walks, jumps and swims in `step`, with its feet at the entity's origin. What is left out stays as it is. Units are the world's, and seconds.
---@param target karst.Target The entity.
---@param options? karst.SetCharacterOptions
function Voxel.setCharacter(target, options) end

---Makes an entity a character, or changes one: an upright box that walks, jumps and swims in `step`, with its feet at the entity's origin. What is left out stays as it is. Units are the world's, and seconds.
---@param options? karst.SetCharacterOptions
function Entity:setCharacter(options) end

---Reads a character.
---@param target karst.Target The entity.
---@return table? # All that `setCharacter` sets; `position`, `eye` and `velocity` in the world; `ride`, what it stands on; and from the latest step `onGround`, `hitHead`, `hitWall`, `jumped`, `swimming`, `eyesUnderWater` and `buried`. Nil if the entity is no character.
function Voxel.getCharacter(target) end

---Reads a character.
---@return table? # All that `setCharacter` sets; `position`, `eye` and `velocity` in the world; `ride`, what it stands on; and from the latest step `onGround`, `hitHead`, `hitWall`, `jumped`, `swimming`, `eyesUnderWater` and `buried`. Nil if the entity is no character.
function Entity:getCharacter() end

---@class karst.SteerOptions
---@field jump? boolean Held, it jumps once, or swims or flies up. Default: false.
---@field sink? boolean Held, it dives or flies down. Default: false.

---Tells a character where to go in the steps to come, until it is steered again.
---@param target karst.Target The entity.
---@param direction karst.Point In the world. A length of 1 or more is full speed, and Y counts only in flight.
---@param options? karst.SteerOptions
function Voxel.steer(target, direction, options) end

---Tells a character where to go in the steps to come, until it is steered again.
---@param direction karst.Point In the world. A length of 1 or more is full speed, and Y counts only in flight.
---@param options? karst.SteerOptions
function Entity:steer(direction, options) end

---Puts a character somewhere, at rest. If that is inside something, its next steps free it.
---@param target karst.Target The entity.
---@param position karst.Point Of its feet, in the world.
function Voxel.teleport(target, position) end

---Puts a character somewhere, at rest. If that is inside something, its next steps free it.
---@param position karst.Point Of its feet, in the world.
function Entity:teleport(position) end

-- Entities

---@class karst.SpawnOptions
---@field name? string What other calls may know it by. Default: none.
---@field position? karst.Point In its parent's space. Default: the origin.
---@field rotation? karst.Point Degrees about X, Y and Z, applied in the order Z, X, Y. Default: none.
---@field parent? karst.Target What it moves with. Default: nothing.

---Makes an entity with no voxels: a marker, a parent for others, or a character to be.
---@param options? karst.SpawnOptions
---@return karst.Entity # The entity.
function Voxel.spawn(options) end

---@class karst.FindOptions
---@field parent? karst.Target Takes the name as a path from this entity.

---Finds an entity by a name, or by a path such as "ship/mast". Where names repeat, one with no parent comes first, here as in all operations.
---@param name string A name, a path or "#id".
---@param options? karst.FindOptions
---@return karst.Entity? # The entity, or nil.
function Voxel.find(name, options) end

---@class karst.ListEntitiesOptions
---@field name? string Only those with this name.
---@field parent? karst.Target Only this one's children.
---@field component? string Only those with a component of this type.
---@field hasVoxels? boolean Only worlds and shapes or, if false, only the others.
---@field skip? integer How many to pass over first. Default: 0.
---@field limit? integer The most to list. Default: all.

---Lists the entities, worlds and shapes included, each before its children.
---@param options? karst.ListEntitiesOptions
---@return {entity: karst.Entity, name: string}[] # A list, with the `entity` and `name` of each.
function Voxel.listEntities(options) end

---Reads an entity's own facts.
---@param target karst.Target The entity.
---@return table # `name`, `enabled`, `parent`, the count of `children`, the names of its `components`, and its `position`, `rotation` and `scale` in its parent's space.
function Voxel.getEntity(target) end

---Reads an entity's own facts.
---@return table # `name`, `enabled`, `parent`, the count of `children`, the names of its `components`, and its `position`, `rotation` and `scale` in its parent's space.
function Entity:getEntity() end

---Gives an entity another name, which need not be unique.
---@param target karst.Target The entity.
---@param name string The new name.
function Voxel.setName(target, name) end

---Gives an entity another name, which need not be unique.
---@param name string The new name.
function Entity:setName(name) end

---Turns an entity on or off. Pictures, rays and physics skip one that is off, and all below it.
---@param target karst.Target The entity.
---@param enabled boolean True for on.
function Voxel.setEnabled(target, enabled) end

---Turns an entity on or off. Pictures, rays and physics skip one that is off, and all below it.
---@param enabled boolean True for on.
function Entity:setEnabled(enabled) end

---@class karst.SetParentOptions
---@field keepWorld? boolean Keeps its place in the world, rather than in its parent's space. Default: true.

---Has an entity move with another.
---@param target karst.Target The entity.
---@param parent? karst.Target Default: none, which frees it.
---@param options? karst.SetParentOptions
function Voxel.setParent(target, parent, options) end

---Has an entity move with another.
---@param parent? karst.Target Default: none, which frees it.
---@param options? karst.SetParentOptions
function Entity:setParent(parent, options) end

---@class karst.SetPositionOptions
---@field relative? boolean Adds to what it has now. Default: false.
---@field inWorld? boolean In the world's space, rather than its parent's. Default: false.

---Sets an entity's position.
---@param target karst.Target The entity.
---@param position karst.Point Where its origin goes.
---@param options? karst.SetPositionOptions
function Voxel.setPosition(target, position, options) end

---Sets an entity's position.
---@param position karst.Point Where its origin goes.
---@param options? karst.SetPositionOptions
function Entity:setPosition(position, options) end

---@class karst.SetRotationOptions
---@field relative? boolean Adds to what it has now. Default: false.
---@field inWorld? boolean In the world's space, rather than its parent's. Default: false.

---Sets an entity's rotation about its origin.
---@param target karst.Target The entity.
---@param rotation karst.Point Degrees about X, Y and Z, applied in the order Z, X, Y.
---@param options? karst.SetRotationOptions
function Voxel.setRotation(target, rotation, options) end

---Sets an entity's rotation about its origin.
---@param rotation karst.Point Degrees about X, Y and Z, applied in the order Z, X, Y.
---@param options? karst.SetRotationOptions
function Entity:setRotation(rotation, options) end

---Sets how large an entity and all below it are.
---@param target karst.Target The entity.
---@param scale number 1 is as it was made.
function Voxel.setScale(target, scale) end

---Sets how large an entity and all below it are.
---@param scale number 1 is as it was made.
function Entity:setScale(scale) end

---Tells where an entity is in the world, whatever it hangs from.
---@param target karst.Target The entity.
---@param point? karst.Point A point of its own space. Default: its origin.
---@return {x: number, y: number, z: number} # The position.
function Voxel.worldPosition(target, point) end

---Tells where an entity is in the world, whatever it hangs from.
---@param point? karst.Point A point of its own space. Default: its origin.
---@return {x: number, y: number, z: number} # The position.
function Entity:worldPosition(point) end

-- Components

---Declares a type of data that entities may carry, and that is saved with them. Declaring it again may add fields, but not drop or change any. Names that start with "karst." are private.
---@param component string The type's name.
---@param fields? table<string, "boolean"|"integer"|"number"|"point"|"string"|"entity"> Each field's kind by its name: "boolean", "integer", "number", "point", "string" (up to 256 bytes) or "entity". Default: none, which makes a tag.
function Voxel.defineComponent(component, fields) end

---Gives an entity a component, or changes some of its fields. A new one starts with zeros, empty text and false.
---@param target karst.Target The entity.
---@param component string The type's name.
---@param values? table<string, any>|table<string, any>[] Fields by name, with false for no entity; or all the items, if a host made the type a list. Default: none.
function Voxel.setComponent(target, component, values) end

---Gives an entity a component, or changes some of its fields. A new one starts with zeros, empty text and false.
---@param component string The type's name.
---@param values? table<string, any>|table<string, any>[] Fields by name, with false for no entity; or all the items, if a host made the type a list. Default: none.
function Entity:setComponent(component, values) end

---Reads an entity's component. `listEntities` finds those that have one.
---@param target karst.Target The entity.
---@param component string The type's name.
---@return table? # A copy of its fields by name, with false for an entity that is none or destroyed; nil if it has none.
function Voxel.getComponent(target, component) end

---Reads an entity's component. `listEntities` finds those that have one.
---@param component string The type's name.
---@return table? # A copy of its fields by name, with false for an entity that is none or destroyed; nil if it has none.
function Entity:getComponent(component) end

---Takes a component from an entity, if it has one.
---@param target karst.Target The entity.
---@param component string The type's name.
function Voxel.removeComponent(target, component) end

---Takes a component from an entity, if it has one.
---@param component string The type's name.
function Entity:removeComponent(component) end

-- Rays, surfaces and tags

---@class karst.RaycastOptions
---@field maxDistance? number How far it goes, in world units. Default: 4,096.
---@field ignore? karst.Target An entity that it passes through. Default: none.

---Finds the first voxel on a ray, in any world or shape.
---@param origin karst.Point Where it starts, in the world.
---@param direction karst.Point Of any length but 0.
---@param options? karst.RaycastOptions
---@return table? # `entity`, its `cell` and `block`, and the `distance`, `point` and `normal` in the world; nil for a miss.
function Voxel.raycast(origin, direction, options) end

---@class karst.AimOptions
---@field maxDistance? number How far it goes, in world units. Default: 4,096.
---@field ignore? karst.Target An entity that it passes through. Default: none.
---@field liquids? boolean Stops at liquids. Default: false.

---Finds what a player's pointer would dig, and where it would build.
---@param origin karst.Point Where it starts, in the world.
---@param direction karst.Point Of any length but 0.
---@param options? karst.AimOptions
---@return table? # `entity`, `cell`, `block`, `distance` and `point`, and `build`, the cell for a new block, if there is room; nil for a miss.
function Voxel.aim(origin, direction, options) end

---@class karst.SurfaceOptions
---@field top? integer The y of the first cell to look at, as in a cave. Default: from the sky.

---Finds the highest voxel of a column that bears weight, which liquids and plants do not.
---@param target karst.Target The world or shape.
---@param x integer Of the column's cells.
---@param z integer Likewise.
---@param options? karst.SurfaceOptions
---@return table? # Its `cell`, `block` and `height`, and the `liquid` and `liquidY` of the highest liquid above it; nil where nothing stands.
function Voxel.surface(target, x, z, options) end

---Finds the highest voxel of a column that bears weight, which liquids and plants do not.
---@param x integer Of the column's cells.
---@param z integer Likewise.
---@param options? karst.SurfaceOptions
---@return table? # Its `cell`, `block` and `height`, and the `liquid` and `liquidY` of the highest liquid above it; nil where nothing stands.
function Entity:surface(x, z, options) end

---@class karst.HeightOptions
---@field top? integer The y of the first cell to look at, as in a cave. Default: from the sky.

---Tells how high the top of a column's surface is, in cells: 1 on a cube at y = 0.
---@param target karst.Target The world or shape.
---@param x integer Of the column's cells.
---@param z integer Likewise.
---@param options? karst.HeightOptions
---@return number? # The height; nil where nothing stands.
function Voxel.height(target, x, z, options) end

---Tells how high the top of a column's surface is, in cells: 1 on a cube at y = 0.
---@param x integer Of the column's cells.
---@param z integer Likewise.
---@param options? karst.HeightOptions
---@return number? # The height; nil where nothing stands.
function Entity:height(x, z, options) end

---@class karst.StandOnOptions
---@field lift? number From the surface up to its origin, in world units. Default: 0.
---@field reach? number Looks from this far above it, so that it can stay under a roof. Default: from the sky.
---@field afloat? boolean Stands on liquids too. Default: false.

---Moves an entity up or down onto a surface, now and after each step. Where there is none, it stays.
---@param target karst.Target The entity.
---@param ground? karst.Target A world or shape. Default: none, which frees it.
---@param options? karst.StandOnOptions
---@return boolean? # Whether it found a surface; nil with no ground.
function Voxel.standOn(target, ground, options) end

---Moves an entity up or down onto a surface, now and after each step. Where there is none, it stays.
---@param ground? karst.Target A world or shape. Default: none, which frees it.
---@param options? karst.StandOnOptions
---@return boolean? # Whether it found a surface; nil with no ground.
function Entity:standOn(ground, options) end

---Tells whether the block in a cell has a tag, which its palette or block set gives it.
---@param target karst.Target The world or shape.
---@param cell karst.Cell Which cell.
---@param tag string The word.
---@return boolean # True or false.
function Voxel.hasTag(target, cell, tag) end

---Tells whether the block in a cell has a tag, which its palette or block set gives it.
---@param cell karst.Cell Which cell.
---@param tag string The word.
---@return boolean # True or false.
function Entity:hasTag(cell, tag) end

---Lists the tags of the block in a cell.
---@param target karst.Target The world or shape.
---@param cell karst.Cell Which cell.
---@return string[] # The tags. Air and plain colours have none.
function Voxel.getTags(target, cell) end

---Lists the tags of the block in a cell.
---@param cell karst.Cell Which cell.
---@return string[] # The tags. Air and plain colours have none.
function Entity:getTags(cell) end

-- Paths

---@class karst.FindPathOptions
---@field height? number The walker's, in cells. Default: 1.8.
---@field maxStep? number How many cells it climbs in one move. Default: 1.
---@field maxDrop? number How many it falls. Default: 3.
---@field fourWay? boolean Allows no diagonal moves. Default: false.
---@field budget? integer The most places to search. Default: 65,536.
---@field inWorld? boolean Gives the positions of the feet in the world, in place of cells. Default: false.

---Finds a shortest way over one world or shape, for a walker that is one column wide, cuts no corner and enters no liquid.
---@param target karst.Target The world or shape.
---@param from karst.Cell The cell that the feet are in, the block under them, or a short drop above.
---@param to karst.Cell Likewise.
---@param options? karst.FindPathOptions
---@return table # `outcome` ("found", "noPath", "budgetSpent", "badStart" or "badGoal"), `length` in cells as seen from above, and `path`: the cells of the feet, both ends included. If it falls short, it ends as near as it came.
function Voxel.findPath(target, from, to, options) end

---Finds a shortest way over one world or shape, for a walker that is one column wide, cuts no corner and enters no liquid.
---@param from karst.Cell The cell that the feet are in, the block under them, or a short drop above.
---@param to karst.Cell Likewise.
---@param options? karst.FindPathOptions
---@return table # `outcome` ("found", "noPath", "budgetSpent", "badStart" or "badGoal"), `length` in cells as seen from above, and `path`: the cells of the feet, both ends included. If it falls short, it ends as near as it came.
function Entity:findPath(from, to, options) end

---@class karst.CanReachOptions
---@field height? number The walker's, in cells. Default: 1.8.
---@field maxStep? number How many cells it climbs in one move. Default: 1.
---@field maxDrop? number How many it falls. Default: 3.
---@field fourWay? boolean Allows no diagonal moves. Default: false.
---@field budget? integer The most places to search. Default: 65,536.

---Tells whether `findPath` would find a way.
---@param target karst.Target The world or shape.
---@param from karst.Cell The cell that the feet are in, the block under them, or a short drop above.
---@param to karst.Cell Likewise.
---@param options? karst.CanReachOptions
---@return boolean? # True or false; nil if the budget was spent before it knew.
function Voxel.canReach(target, from, to, options) end

---Tells whether `findPath` would find a way.
---@param from karst.Cell The cell that the feet are in, the block under them, or a short drop above.
---@param to karst.Cell Likewise.
---@param options? karst.CanReachOptions
---@return boolean? # True or false; nil if the budget was spent before it knew.
function Entity:canReach(from, to, options) end

---@class karst.StepTowardOptions
---@field height? number The walker's, in cells. Default: 1.8.
---@field maxStep? number How many cells it climbs in one move. Default: 1.
---@field maxDrop? number How many it falls. Default: 3.
---@field fourWay? boolean Allows no diagonal moves. Default: false.
---@field budget? integer The most places to search. Default: 65,536.
---@field inWorld? boolean Gives the positions of the feet in the world, in place of cells. Default: false.

---Gives the first move of `findPath`'s way.
---@param target karst.Target The world or shape.
---@param from karst.Cell The cell that the feet are in, the block under them, or a short drop above.
---@param to karst.Cell Likewise.
---@param options? karst.StepTowardOptions
---@return {x: number, y: number, z: number}? # The next cell, or the walker's own if it can get no nearer; nil if it cannot stand at `from`.
function Voxel.stepToward(target, from, to, options) end

---Gives the first move of `findPath`'s way.
---@param from karst.Cell The cell that the feet are in, the block under them, or a short drop above.
---@param to karst.Cell Likewise.
---@param options? karst.StepTowardOptions
---@return {x: number, y: number, z: number}? # The next cell, or the walker's own if it can get no nearer; nil if it cannot stand at `from`.
function Entity:stepToward(from, to, options) end

-- Tilemaps

---@class karst.CreateTilemapOptions
---@field size karst.Pair Its tiles run from 0 to size - 1. Up to 4,096 a side.
---@field name? string What other calls may know it by. Default: none.
---@field position? karst.Point The centre of tile (0, 0). Default: the origin.
---@field tileSize? karst.Pair A tile's width and depth, in world units. Default: 1 by 1.
---@field tiling? "orthogonal"|"isometric" Rectangles or diamonds. Default: orthogonal.
---@field ground? karst.Target A world or shape to be its parent. Tile (x, y) is then the column (x, z = y), and is blocked where that has no dry surface. Default: none.
---@field maxStep? number How many of the ground's cells a move climbs. Default: 1.
---@field maxDrop? number How many it falls. Default: 3.

---Makes a flat map of tiles for entities to stand and move on. It is not drawn, but a `ground` is. Its x runs east along +X, and its y south along +Z.
---@param options karst.CreateTilemapOptions
---@return karst.Entity # The tilemap.
function Voxel.createTilemap(options) end

---Tells where an entity is on a tilemap, within its bounds or not.
---@param target karst.Target The entity.
---@param tilemap karst.Target The tilemap.
---@return {x: number, y: number} # `x` and `y`, which are whole at a tile's centre.
function Voxel.getTilePosition(target, tilemap) end

---Tells where an entity is on a tilemap, within its bounds or not.
---@param tilemap karst.Target The tilemap.
---@return {x: number, y: number} # `x` and `y`, which are whole at a tile's centre.
function Entity:getTilePosition(tilemap) end

---Moves an entity to a place on a tilemap, keeping its height. An occupant is refused a place that is not free.
---@param target karst.Target The entity.
---@param tilemap karst.Target The tilemap.
---@param position karst.Pair Whole numbers are a tile's centre.
function Voxel.setTilePosition(target, tilemap, position) end

---Moves an entity to a place on a tilemap, keeping its height. An occupant is refused a place that is not free.
---@param tilemap karst.Target The tilemap.
---@param position karst.Pair Whole numbers are a tile's centre.
function Entity:setTilePosition(tilemap, position) end

---@class karst.SetWallsOptions
---@field standing? boolean False takes them down. Default: true.

---Puts up walls between a map's tiles, or takes them down. Its cost follows all the map's walls, so pass many at once.
---@param target karst.Target The tilemap.
---@param walls {tile: integer[]|{x?: integer, y?: integer}, side: "north"|"east"|"south"|"west"}[] A list, with the `tile` and `side` of each: "north" (-y), "east", "south" or "west".
---@param options? karst.SetWallsOptions
function Voxel.setWalls(target, walls, options) end

---Puts up walls between a map's tiles, or takes them down. Its cost follows all the map's walls, so pass many at once.
---@param walls {tile: integer[]|{x?: integer, y?: integer}, side: "north"|"east"|"south"|"west"}[] A list, with the `tile` and `side` of each: "north" (-y), "east", "south" or "west".
---@param options? karst.SetWallsOptions
function Entity:setWalls(walls, options) end

---Lists a map's walls, row by row.
---@param target karst.Target The tilemap.
---@return table[] # A list as `setWalls` takes it, with each wall on the east or south of its tile.
function Voxel.getWalls(target) end

---Lists a map's walls, row by row.
---@return table[] # A list as `setWalls` takes it, with each wall on the east or south of its tile.
function Entity:getWalls() end

---@class karst.OccupyOptions
---@field footprint? (integer[]|{x?: integer, y?: integer})[] The offsets of more tiles that it covers, within 31. Default: none.

---Has an entity take up the tile that it is on, wherever it moves, so that others go round. A place that is not free is refused.
---@param target karst.Target The entity.
---@param tilemap? karst.Target The tilemap. Default: none, which frees its tiles.
---@param options? karst.OccupyOptions
function Voxel.occupy(target, tilemap, options) end

---Has an entity take up the tile that it is on, wherever it moves, so that others go round. A place that is not free is refused.
---@param tilemap? karst.Target The tilemap. Default: none, which frees its tiles.
---@param options? karst.OccupyOptions
function Entity:occupy(tilemap, options) end

---Tells who covers a tile.
---@param target karst.Target The tilemap.
---@param tile karst.Pair Which tile.
---@return karst.Entity? # The entity, or nil.
function Voxel.getOccupant(target, tile) end

---Tells who covers a tile.
---@param tile karst.Pair Which tile.
---@return karst.Entity? # The entity, or nil.
function Entity:getOccupant(tile) end

---@class karst.FindTilePathOptions
---@field mover? karst.Target The occupant whose footprint must fit; it is not in its own way. Default: one tile.
---@field fourWay? boolean Allows no diagonal moves. Default: false.

---Finds a shortest way on a tilemap, round walls, occupants and blocked ground.
---@param target karst.Target The tilemap.
---@param from karst.Pair The first tile.
---@param to karst.Pair The last.
---@param options? karst.FindTilePathOptions
---@return table # `outcome` and `length` as from `findPath`, and `path`: the tiles, both ends included, or none if there is no way.
function Voxel.findTilePath(target, from, to, options) end

---Finds a shortest way on a tilemap, round walls, occupants and blocked ground.
---@param from karst.Pair The first tile.
---@param to karst.Pair The last.
---@param options? karst.FindTilePathOptions
---@return table # `outcome` and `length` as from `findPath`, and `path`: the tiles, both ends included, or none if there is no way.
function Entity:findTilePath(from, to, options) end

return Voxel
