"""Creating the limits from the settings. No other module knows whether they are turned off."""

from kockapoker.http.limits.cpu_budget import CpuBudget, UnlimitedCpuBudget, share_of_a_core
from kockapoker.http.limits.rate_limits import RateLimits
from kockapoker.http.limits.stream_limits import StreamLimits
from kockapoker.play.app_keys import AppKeys
from kockapoker.settings import Settings


def create_limits(settings: Settings, app_keys: AppKeys) -> tuple[RateLimits, CpuBudget, StreamLimits]:
    share = share_of_a_core(settings.limit_requests)
    is_cpu_limited = settings.rate_limits and share < 1
    cpu_budget = (CpuBudget if is_cpu_limited else UnlimitedCpuBudget)(share, settings.proxies, app_keys)
    if not settings.rate_limits:
        return RateLimits({}), cpu_budget, StreamLimits(settings.max_streams)
    rates = {
        name.removeprefix("limit_"): value
        for name, value in vars(settings).items()
        if name.startswith("limit_")
    }
    streams = StreamLimits(settings.max_streams, settings.max_streams_per_address)
    return RateLimits(rates, settings.redis_url), cpu_budget, streams
