version: 1
description: Prints a line of JSON. It needs no import.
extensions: [py]
comments: ["#"]
goal: &line |
  __import__("sys").stdout.write(__import__("json").dumps({
  {% for field in [name] + fields %}
    "{{ field.key }}": {{ field.code | capitalize if field.kind == "boolean" else field.code }},
  {% endfor %}
  }, default=str) + "\n"); __import__("sys").stdout.flush();
event: *line
