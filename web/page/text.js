// Every word of the page, in English and Simplified Chinese. Each {} takes a value.
const TEXTS = {
  eyebrow: ['Flash sale', '限时抢购'],
  guest: ['Guest', '游客'],
  member: ['Signed in', '已登录'],
  signIn: ['Sign in', '登录'],
  startsIn: ['Starts in', '距开抢'],
  imminent: ['Opening any moment', '即将开抢'],
  endsIn: ['Ends in', '距结束'],
  onSale: ['On sale now', '正在抢购'],
  units: ['days hrs min sec', '天 时 分 秒'],
  salePrice: ['Sale price', '抢购价'],
  listPrice: ['List price', '原价'],
  choose: ['Choose one', '选择商品'],
  quantity: ['Quantity', '数量'],
  fewer: ['Fewer', '减少'],
  more: ['More', '增加'],
  starts: ['Starts', '开始时间'],
  ends: ['Ends', '结束时间'],
  jitter: ['{}, or up to {} later', '{}起{}内'],
  limit: ['Limit', '限购'],
  perBuyer: ['{} per buyer', '每人 {} 件'],
  hold: ['Time to pay', '付款时限'],
  buy: ['Buy now', '立即抢购'],
  pay: ['Pay {}', '去支付 {}'],
  cancel: ['Cancel order', '取消订单'],
  confirm: ['Give up this order? Someone else may get it.', '确定放弃此订单？商品可能被他人抢走。'],
  keep: ['Keep it', '保留订单'],
  giveUp: ['Yes, cancel', '确定取消'],
  order: ['Order {}', '订单号 {}'],
  timeLeft: ['Time left to pay', '剩余付款时间'],

  // The button's label for each status, and the line above it.
  loading_note: ['Loading…', '加载中…'],
  not_found: ['This sale is not available', '活动不存在或尚未公布'],
  scheduled_note: ['Stay on this page. It opens by itself.', '请留在本页，到点自动开抢，无需刷新。'],
  available_note: ['The sale is open.', '抢购已开始。'],
  sign_in: ['Sign in to buy', '登录后抢购'],
  queued: ['In the queue…', '排队中…'],
  queued_note: ['You are in the queue. There is no need to press again.', '正在排队，请勿重复点击。'],
  all_held: ['All held', '暂时抢光'],
  all_held_note: [
    'All are held, but unpaid ones may return. We keep watching for you.',
    '还有人未付款，仍有机会。本页会自动为你留意。',
  ],
  sold_out: ['Sold out', '已售罄'],
  sold_out_note: ['Sorry, this one has sold out.', '很遗憾，该商品已售罄。'],
  paused: ['Paused', '已暂停'],
  paused_note: ['The sale is paused. This page will show when it resumes.', '活动暂停中，恢复后本页自动更新。'],
  ended: ['Sale ended', '活动已结束'],
  ended_note: ['This sale has ended. Thank you for coming.', '本场活动已结束，感谢参与。'],

  // Orders, by status.
  reserved: ['You got it!', '抢到了！'],
  paid: ['Paid. Thank you!', '已付款，感谢购买！'],
  cancelled: ['Order cancelled', '订单已取消'],
  expired: ['The time to pay ran out', '付款已超时'],
  refunded: ['Order refunded', '订单已退款'],

  // Delays and refusals, by code.
  verifying: ['Checking that you are not a robot…', '正在进行人机验证…'],
  offline: ['No connection. Trying again…', '网络已断开，正在重试…'],
  busy: ['It is very busy. Still trying for you…', '当前人数较多，正在为你重试…'],
  rate_limited: ['Too many requests. Trying again at {}.', '请求过于频繁，将于 {} 重试。'],
  unauthorized: ['Sign in at the shop to take part.', '请先登录商城再参加抢购。'],
  token_expired: ['Your sign-in has expired. Please sign in again.', '登录已过期，请重新登录。'],
  not_eligible: ['Sorry, you are not eligible for this sale.', '很抱歉，你不符合本场活动的参与条件。'],
  limit_reached: ['You have reached the limit for this sale.', '你已达到本场活动的限购次数或数量。'],
  not_enough_stock: ['Not that many are left. Try fewer.', '库存不足，请减少数量。'],
  captcha_required: ['The robot check failed. Press Buy to try again.', '人机验证未通过，请点击抢购重试。'],
  wrong_state: ['This order can no longer be cancelled.', '该订单已无法取消。'],
  failed: ['That did not work. Please try again.', '操作未成功，请重试。'],
};

const chinese = navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith('zh');

export const language = chinese ? 'zh-Hans' : 'en';

/** Empty for a name that has no text. @param {string} name @param {unknown[]} values */
export function text(name, ...values) {
  const pair = /** @type {Record<string, string[]>} */ (TEXTS)[name];
  return pair?.[chinese ? 1 : 0].replace(/{}/g, () => `${values.shift()}`) ?? '';
}
