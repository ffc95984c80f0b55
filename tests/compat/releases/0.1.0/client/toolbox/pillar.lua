-- A tool written against this release. It never changes.
return {
    {
        name = "pillar",
        description = "Raises a pillar.",
        returns = "Its cells.",
        readOnly = false,
        parameters = {
            { name = "target", type = "grid", description = "The world or shape." },
            { name = "foot", type = "cell", description = "Where it starts." },
            { name = "block", type = "block", description = "What it is of." },
            { name = "height", type = "integer", min = 1, max = 99, default = 4, description = "In cells." },
            { name = "mode", type = "string", choices = { "set", "paint" }, optional = true, description = "How." },
        },
        run = function(given)
            local top = { given.foot.x, given.foot.y + given.height - 1, given.foot.z }
            return given.target:fillBox(given.foot, top, given.block, { mode = given.mode })
        end,
    },
}
