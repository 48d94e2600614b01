"""Matrices rounded to 8 bits a row, and products with them. They stay in 8 bits, mapped from their file."""

from typing import NamedTuple

import torch
from torch import Tensor

LARGEST = 127
BASE = 2 * LARGEST  # an input is written with two digits of 8 bits
BLOCK = 1 << 18  # weights

# Without these instructions PyTorch's product of integers is a plain loop, and floats are faster.
INTEGER_PRODUCTS: bool = torch.cpu._is_vnni_supported()


class Matrix(NamedTuple):
    """Its row i is `integers[i] * scales[i]`."""

    integers: Tensor
    scales: Tensor

    def rows(self, numbers: list[int]) -> Tensor:
        return self.integers[numbers] * self.scales[numbers, None]


def _steps(rows: Tensor) -> Tensor:
    return rows.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(LARGEST)


def rounded(weight: Tensor) -> Matrix:
    weight = weight.float()
    steps = _steps(weight)
    return Matrix((weight / steps).round_().to(torch.int8), steps[:, 0])


def _float_product(inputs: Tensor, matrix: Matrix) -> Tensor:
    """A block of rows at a time, so that their floats stay in the processor's cache."""
    blocks = torch.split(matrix.integers, max(BLOCK // matrix.integers.shape[1], 1))
    return torch.cat([block.float() @ inputs.T for block in blocks]).T * matrix.scales


def products(inputs: Tensor, *matrices: Matrix) -> list[Tensor]:
    """`inputs @ matrix.T` for each matrix.

    A few of a transformer's activations are hundreds of times the rest, so one digit of 8 bits would not do for them.
    """
    if not INTEGER_PRODUCTS:
        return [_float_product(inputs, each) for each in matrices]
    steps = _steps(inputs)
    scaled = inputs / steps
    high = scaled.round()
    digits = torch.cat([high, scaled.sub_(high).mul_(BASE).round_()]).to(torch.int8)
    outputs = []
    for each in matrices:
        of_high, of_low = torch._int_mm(digits, each.integers.T).float().chunk(2)
        outputs.append(of_high.add_(of_low, alpha=1 / BASE).mul_(steps).mul_(each.scales))
    return outputs
