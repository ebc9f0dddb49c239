{{ this }} {{ model.latest_version }}
