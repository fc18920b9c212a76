import pytest

from portal_course import Portal, make_term
from softmark.portal.site import Site


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Site(make_term(tmp_path_factory.mktemp("course")), "http://localhost") as site:
        yield Portal(site)


@pytest.fixture
def portal(running):
    """The module's portal, with its course's files put back afterwards."""

    def files():
        return {*running.root.glob("course.yaml"), *running.root.glob("[aqs]*/**/*.[py][ya]*")}

    before = {file: file.read_bytes() for file in files() if file.suffix != ".pyc"}
    yield running
    for file in files():
        if file not in before:
            file.unlink()
        elif file.read_bytes() != before[file]:
            file.write_bytes(before[file])
    running.site.reload()
