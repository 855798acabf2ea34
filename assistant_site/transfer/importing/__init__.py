"""Bring files into a member's account.

The command calls `pipeline.import_files`, and the page does so through `uploads`: once as a dry
run, for the `preview`, and once more when that is confirmed. Each run is a `job`, in this order:

1. `sources` lists the files in folders and zips.
2. `contents` reads each one with a reader from `formats`. Nothing is stored before all are read.
3. `tasks` stores other tools' tasks, with their `keys` and `series`. One Undo takes them out.
4. `exports` stores Forenoon's own exports, with their `shared_lists`.
5. `memories` and then `mail` are stored in short transactions.

Steps 3 and 4 leave to `merging` the rows that are here already.
"""
