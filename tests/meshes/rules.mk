$(BUILD)/tests/mesh_files: $(call objects,tests/meshes/*.c)
