"""What is on the disk, for tests that nothing changed."""


def contents(folder):
    """Every file under the folder, apart from locks."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}
