{{ post_hooks }}
