{{ model.path }} {{ model.original_file_path }}
