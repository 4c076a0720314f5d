"""One module per family of presets, each with `build_recipe(job) -> Recipe`."""
