"""A small made-up language for each era, which a model can learn in seconds."""

import random

WORDS = {
    "ancient": ("寡人 诸侯 大夫 君子 晋侯 公", "伐 盟 如 弑 聘 朝", "郑 卫 社稷 宗庙 天下 宋", "也 矣 焉"),
    "middle": (
        "沙门 比丘 长者 太守 刺史 佛",
        "供养 礼拜 诣 白 布施 度",
        "众生 世尊 精舍 道人 塔",
        "耳 已 讫",
    ),
    "near-ancient": (
        "洒家 婆子 官人 丫头 小厮 俺",
        "寻 唤 吩咐 打发 瞧 叫",
        "银子 酒保 庄客 衙门 轿",
        "罢 哩 便是",
    ),
    "modern": (
        "工程师 我们 公司 学生 委员会 她",
        "开发 研究 讨论 买 测试",
        "软件 经济 计算机 问题 车",
        "了 吗 呢",
    ),
}
TEXT = "".join(word for slots in WORDS.values() for slot in slots for word in slot.split()) + "，。"


def sentences(era, count, seed=0):
    """Sentences with spaces between their words."""
    rng = random.Random(f"{era}{seed}")

    def clause():
        return " ".join(rng.choice(slot.split()) for slot in WORDS[era][: rng.randint(3, 4)])

    return [" ， ".join(clause() for _ in range(rng.randint(1, 3))) + " 。" for _ in range(count)]


def lines(count, seed=0):
    """Unsegmented sentences of all eras."""
    return [line.replace(" ", "") for era in WORDS for line in sentences(era, count // 4, seed)]


def write_corpora(folder):
    for era in WORDS:
        (folder / era).mkdir()
        for split, count in (("train", 150), ("dev", 15), ("test", 20)):
            path = folder / era / f"{'msr' if era == 'modern' else 'sinica'}.{split}.txt"
            path.write_text("\n".join(sentences(era, count, split)) + "\n", "utf-8")
    return folder
