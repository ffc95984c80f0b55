// ESLint's rules for the page and its tests. `make lint-web` runs it.
module.exports = [
  require('@eslint/js').configs.recommended,
  {
    rules: {
      'no-undef': 'off', // tsc checks names, and knows which the browser and Node define.
      'eqeqeq': 'error',
      'no-eval': 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'max-len': ['error', 120],
      'quotes': ['error', 'single', { avoidEscape: true }],
      'semi': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: 'Set text.' })),
      ],
    },
  },
];
