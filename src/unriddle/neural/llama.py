"""Causal models of the Llama family, such as SmolLM2, in plain PyTorch, which spares the import of transformers.

Rival texts share most of their tokens, so they are run as one tree: a token attends to its ancestors, and is run once.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import rms_norm, scaled_dot_product_attention, silu

from unriddle.neural.rounding import Matrix, products, rounded

Tokens = tuple[int, ...]

MOST_NODES = 1000  # that a tree keeps for later texts to share


def is_plain_llama(config: Mapping[str, Any]) -> bool:
    """Whether a model's configuration asks for nothing that this module lacks."""
    extras = ("rope_scaling", "rope_parameters", "attention_bias", "mlp_bias", "quantization_config")
    return (
        config.get("model_type") == "llama" and config.get("hidden_act") == "silu" and not any(map(config.get, extras))
    )


def rounded_weights(folder: Path) -> dict[str, Tensor]:
    """A model's tensors, with each matrix in 8 bits and a `.scales` beside it. The files may be so already."""
    files = sorted(folder.glob("*.safetensors"))
    if not files:
        raise FileNotFoundError("it has no safetensors weights")
    weights = {name: tensor for path in files for name, tensor in load_file(path).items()}
    for name, tensor in list(weights.items()):
        if tensor.dim() == 2 and tensor.is_floating_point():
            weights[name], weights[f"{name}.scales"] = rounded(tensor)
    return weights


class Layer(NamedTuple):
    attention_norm: Tensor
    query_key_value: list[Matrix]
    output: Matrix
    mlp_norm: Tensor
    gate_up: list[Matrix]
    down: Matrix


class Llama:
    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        weights = rounded_weights(folder)

        def matrix(name: str) -> Matrix:
            return Matrix(weights[f"{name}.weight"], weights[f"{name}.weight.scales"])

        self.heads, self.epsilon = config["num_attention_heads"], config["rms_norm_eps"]
        self.key_heads = config.get("num_key_value_heads", self.heads)
        self.embedding, self.norm = matrix("model.embed_tokens"), weights["model.norm.weight"].float()
        self.head = self.embedding if config.get("tie_word_embeddings") else matrix("lm_head")
        self.layers = [
            Layer(
                weights[f"{layer}.input_layernorm.weight"].float(),
                [matrix(f"{layer}.self_attn.{part}_proj") for part in "qkv"],
                matrix(f"{layer}.self_attn.o_proj"),
                weights[f"{layer}.post_attention_layernorm.weight"].float(),
                [matrix(f"{layer}.mlp.{part}_proj") for part in ("gate", "up")],
                matrix(f"{layer}.mlp.down_proj"),
            )
            for layer in (f"model.layers.{number}" for number in range(config["num_hidden_layers"]))
        ]
        self.head_width = self.layers[0].output.integers.shape[1] // self.heads
        self.frequencies = config.get("rope_theta", 1e4) ** -(torch.arange(0, self.head_width, 2) / self.head_width)

    def normed(self, hidden: Tensor, weight: Tensor) -> Tensor:
        return rms_norm(hidden, list(weight.shape), weight, self.epsilon)

    def session(self) -> "TokenTree":
        return TokenTree(self)


class TokenTree:
    """The prefixes that have been run, each a node, with their keys and values. It serves one thread."""

    def __init__(self, model: Llama) -> None:
        self.model = model
        self._clear()

    def _clear(self) -> None:
        model = self.model
        self.nodes: dict[Tokens, int] = {}
        self.paths: list[list[int]] = []  # for each node: its ancestors and itself
        self.cache = [torch.empty(2 * model.key_heads, 0, model.head_width) for _ in model.layers]
        self.outputs = torch.empty(0, len(model.norm))

    def _grow(self, prefixes: Sequence[Tokens]) -> list[int]:
        """Add the missing nodes, and return their tokens."""
        tokens = []
        for prefix in prefixes:
            known = len(prefix)
            while known and prefix[:known] not in self.nodes:
                known -= 1
            for length in range(known + 1, len(prefix) + 1):
                ancestors = self.paths[self.nodes[prefix[: length - 1]]] if length > 1 else []
                self.nodes[prefix[:length]] = len(self.paths)
                self.paths.append([*ancestors, len(self.paths)])
                tokens.append(prefix[length - 1])
        return tokens

    def _mask(self, paths: Sequence[list[int]]) -> Tensor:
        mask = torch.full((len(paths), len(self.paths)), -torch.inf)
        first = len(self.paths) - len(paths)
        for row, (*ancestors, own) in enumerate(paths):
            if ancestors and ancestors[-1] >= first:
                mask[row] = mask[ancestors[-1] - first]
            else:
                mask[row, ancestors] = 0
            mask[row, own] = 0
        return mask

    def _run(self, tokens: list[int]) -> None:
        """Run the newest nodes. Attention's tensors are (heads, tokens, head_width)."""
        model, paths = self.model, self.paths[-len(tokens) :]
        mask, angles = self._mask(paths), torch.tensor([len(path) - 1 for path in paths])[:, None] * model.frequencies
        cosines, sines = torch.cat([angles.cos()] * 2, 1), torch.cat([-angles.sin(), angles.sin()], 1)
        hidden = model.embedding.rows(tokens)
        for number, layer in enumerate(model.layers):
            projected = torch.cat(products(model.normed(hidden, layer.attention_norm), *layer.query_key_value), 1)
            heads = projected.view(len(tokens), -1, model.head_width).transpose(0, 1)
            turned = heads[: model.heads + model.key_heads]  # the queries and the keys get their positions
            turned.copy_(turned * cosines + turned.roll(model.head_width // 2, 2) * sines)
            self.cache[number] = torch.cat([self.cache[number], heads[model.heads :]], 1)
            keys, values = self.cache[number][None].chunk(2, 1)
            attended = scaled_dot_product_attention(heads[None, : model.heads], keys, values, mask, enable_gqa=True)
            hidden += products(attended[0].transpose(0, 1).flatten(1), layer.output)[0]
            gate, up = products(model.normed(hidden, layer.mlp_norm), *layer.gate_up)
            hidden += products(silu(gate, inplace=True).mul_(up), layer.down)[0]
        self.outputs = torch.cat([self.outputs, model.normed(hidden, model.norm)])

    def prepare(self, prefixes: Sequence[Tokens]) -> None:
        if len(self.paths) > MOST_NODES:
            self._clear()
        if tokens := self._grow(prefixes):
            self._run(tokens)

    def next_logits(self, prefixes: Sequence[Tokens]) -> Tensor:
        return products(self.outputs[[self.nodes[prefix] for prefix in prefixes]], self.model.head)[0]
