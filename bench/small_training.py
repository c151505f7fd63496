"""A PyTorch program whose time goes into launches, which is where standing in could cost."""

import torch  # type: ignore[import-not-found, unused-ignore]

counts = torch.zeros(64, device="cuda")
for _ in range(200_000):
    counts += 1

model = torch.nn.TransformerEncoderLayer(128, 4, 256, batch_first=True).cuda()
optimizer = torch.optim.AdamW(model.parameters())
for _ in range(300):
    optimizer.zero_grad()
    model(torch.randn(8, 32, 128, device="cuda")).square().mean().backward()
    optimizer.step()
assert counts[0].item() == 200_000
