"""The JSON Schemas accept the project's own files, and catch common mistakes."""

import json
import unittest

import jsonschema
import yaml
from product import ROOT

SCHEMAS = ROOT / "docs" / "schemas"


def mistakes(kind, text):
    path = SCHEMAS / f"{kind}.schema.json"
    schema = json.loads(path.read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema, resolver=jsonschema.RefResolver(path.as_uri(), schema))
    # Through JSON, where a key such as 200 is text, as it is to an editor.
    return [error.message for error in validator.iter_errors(json.loads(json.dumps(yaml.safe_load(text))))]


class SchemaTest(unittest.TestCase):
    def test_every_model_and_config_is_valid(self):
        for kind in ("model", "config"):
            paths = sorted((ROOT / f"{kind}s").rglob("*.yaml"))
            self.assertTrue(paths)
            for path in paths:
                with self.subTest(path.name):
                    self.assertEqual(mistakes(kind, path.read_text()), [])

    def test_nesting_and_a_model_inside_a_config_are_valid(self):
        model = "{states: {a: {inside: [{states: {b: {go: [{if: else, then: b}]}}}], history: true, when done: a}}}"
        self.assertEqual(mistakes("config", f"model: {model}"), [])

    def test_a_form_may_be_all_arguments(self):
        self.assertEqual(mistakes("config", "events: {pay: {send: POST /pay, form: '{{args}}'}}"), [])

    def test_mistakes_are_caught(self):
        for kind, text in [
            ("model", "stats: {}"),
            ("model", "states: {a: {go: {too: a}}}"),
            ("model", "states: {a: {inside: {states: {b: {go: {too: b}}}}}}"),
            ("model", "{states: {a: {}}, vars: {price: 1.5}}"),
            ("config", "taget: http://127.0.0.1"),
            ("config", "timeout: 5"),
            ("config", "frame: lines"),
            ("config", "jobs: 4097"),
            ("config", "events: {pay: {send: POST /pay, form: a=1}}"),
            ("config", "events: {pay: [{sent: POST /pay}]}"),
            ("config", "model: {states: {a: {go: {too: a}}}}"),
        ]:
            with self.subTest(text):
                self.assertNotEqual(mistakes(kind, text), [])


if __name__ == "__main__":
    unittest.main()
