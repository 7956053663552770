import { expect, test } from 'vitest'
import { relativePaths } from '../../src/text/paths.ts'

test.each([
  ['/home/me/shop/src/cart.js', 'src/cart.js'],
  ['cd /home/me/shop && cat "/home/me/shop/a b"', 'cat "a b"'],
  ['rm -rf /home/me/shop/ /home/me/shop', 'rm -rf ./ .'],
  ['ls /home/me/shop-api /mnt/home/me/shop/x', 'ls ~/shop-api /mnt/home/me/shop/x'],
  ['cd /tmp && rm /home/me/shop/x', 'cd /tmp && rm ~/shop/x'],
])('%s reads %s', (text, shown) => expect(relativePaths(text, '/home/me/shop', '/home/me')).toBe(shown))
