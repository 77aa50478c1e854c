"""Write a small model of each kind into the bots' folders under the current one."""

import joblib
import numpy
import onnx
import torch
from sklearn.ensemble import RandomForestClassifier

rng = numpy.random.default_rng(0)
forest = RandomForestClassifier(5, random_state=0).fit(rng.random((50, 2)), rng.integers(9, size=50))
joblib.dump(forest, "forest/model.joblib")

torch.save(torch.nn.Linear(2, 9).state_dict(), "net/model.pt")

weights = onnx.numpy_helper.from_array(rng.random((2, 9), dtype=numpy.float32), "weights")
scores, values = (
    onnx.helper.make_tensor_value_info(name, 1, [1, size]) for name, size in (("x", 2), ("y", 9))
)
product = onnx.helper.make_node("MatMul", ["x", "weights"], ["y"])
graph = onnx.helper.make_graph([product], "bot", [scores], [values], [weights])
model = onnx.helper.make_model(graph, ir_version=9, opset_imports=[onnx.helper.make_opsetid("", 17)])
onnx.save(model, "exported/model.onnx")
