"""Modules share one namespace, and two types of one name in it link silently and then corrupt memory."""

import collections
import re
import unittest

from product import ROOT


class TypeNames(unittest.TestCase):
    def test_no_two_files_define_a_type_of_one_name(self):
        files = collections.defaultdict(list)
        for folder in ("include", "src", "drivers"):
            for path in (ROOT / folder).rglob("*.[ch]pp"):
                text = re.sub(r"(?ms)^namespace \{.*?^\}  // namespace$", "", path.read_text())
                namespace = re.search(r"(?m)^namespace ([\w:]+) \{", text)
                for name in re.findall(r"(?m)^(?:struct|class|enum class) (\w+)(?: final)?(?: : [^;{]*)? \{", text):
                    files[namespace and namespace[1], name].append(str(path.relative_to(ROOT)))
        self.assertIn(("misstep", "Model"), files)
        self.assertEqual({name: paths for name, paths in files.items() if len(paths) > 1}, {})


if __name__ == "__main__":
    unittest.main()
