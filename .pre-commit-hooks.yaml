- id: zsdl-check
  name: zsdl check
  description: Report mistakes in ZSDL specs.
  entry: zsdl check
  language: golang
  files: \.zsdl$

- id: zsdl-fmt
  name: zsdl fmt
  description: Format ZSDL specs in place.
  entry: zsdl fmt
  language: golang
  files: \.zsdl$
